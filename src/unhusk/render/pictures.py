"""Which images belong to the body."""

import re
from bisect import bisect_left, bisect_right

from unhusk.page import roles
from unhusk.page.addresses import base_of
from unhusk.page.images import image_address
from unhusk.page.maths import image_formula
from unhusk.page.model import Page, collapse
from unhusk.render.notes import elements_named


def _words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})s?(?![a-z])")


_DECORATION = "avatar|gravatar|icon|emoji|emoticon|smiley|smilie|spinner|badge|rating|ad|advert|advertisement"
_DECORATIVE_NAME = _words(f"{_DECORATION}|logo|author|profile|qrcode")
_DECORATIVE_ADDRESS = re.compile(
    rf"[/.](?:{_DECORATION}|button|beacon|pixel|track(?:ing)?|smile)s?[/.]"
    r"|/(?:icon?|btn|button|avatar|noavatar|arrow|bullet|spacer)[-_][\w-]*\.(?:gif|png|svg)"
)
_FURNITURE = _words(
    "avatar|ad|adv|advert|advertisement|advertising|sponsor|sponsored|promo|related|recommend|recommended|share|sharing"
    "|social|author|byline|profile|newsletter|subscribe|sidebar|logo|signature|qrcode|ewm|nav|footer"
)
_CAPTIONED = re.compile(r"figure|caption|image|img|photo|pic|media|gallery|thumb|hero")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b|attachment|^#|^javascript:|^$", re.IGNORECASE)
_PIXELS = re.compile(r"\s*([0-9]{1,5})(?:\.[0-9]*)?(?:px)?\s*")
_STYLED_SIZE = re.compile(r"(?<![-a-z])(width|height): ?([0-9]{1,5})(?:\.[0-9]*)?px")
_BANNERS = frozenset(((728, 90), (468, 60), (320, 50), (970, 90), (160, 600), (120, 600), (88, 31)))
_ICON = 50
"""An image no larger than this, in pixels, is an icon."""


class Images:
    """Judges the images of one page by themselves."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.base = base_of(page)
        self._described: dict[int, tuple[str | None, str] | None] = {}

    def describe(self, element: int) -> tuple[str | None, str] | None:
        """An image's address and alternative text; only text for a formula or an emoji; None for decoration."""
        if element not in self._described:
            self._described[element] = self._describe(element)
        return self._described[element]

    def _describe(self, element: int) -> tuple[str | None, str] | None:
        page = self.page
        node = page.nodes[element]
        alt = collapse(node.attr("alt") or "")
        if alt and (tex := image_formula(node)):
            return None, tex
        if 0 < len(alt) < 8 and min(alt) > "\u2000" and not any(map(str.isalnum, alt)):
            return None, alt
        sizes = {name: int(size) for name, size in _STYLED_SIZE.findall(node.attr("style") or "")}
        for name in ("width", "height"):
            if name not in sizes and (match := _PIXELS.fullmatch(node.attr(name) or "")):
                sizes[name] = int(match[1])
        address = image_address(node, self.base)
        if address is None:
            return None
        largest = max(sizes.values(), default=-1)
        if largest <= 1 and address != node.attr("src") and (node.attr("data-src") or node.attr("srcset")):
            sizes = {}  # the placeholder's
        if largest < 300:
            small = sizes and (largest <= _ICON or min(sizes.values()) <= 3)
            names = page.class_of(element).lower()
            if small or _DECORATIVE_NAME.search(names) or _DECORATIVE_ADDRESS.search(address.lower()):
                # In a table of features, a tick is the cell's value.
                is_value = (
                    alt and page.tags[page.parents[element]] == "td" and not page.end_block[page.parents[element]]
                )
                return (None, alt.lstrip("$")) if is_value and alt.lstrip("$") else None
        if (sizes.get("width"), sizes.get("height")) in _BANNERS or 0 < sizes.get("height", 0) <= 3:
            return None
        return address, alt


def choose_pictures(page: Page, blocks: list[int], images: Images) -> list[tuple[int, int]]:
    """The run and following block of each picture that goes with the chosen `blocks`."""
    if not blocks:
        return []
    headline = _headline(page, blocks[0])
    low, high = (blocks[0] if headline < 0 else headline + 1), blocks[-1] + 1
    first, end = bisect_left(page.picture_blocks, low), bisect_right(page.picture_blocks, high)
    candidates = [*zip(page.pictures[first:end], page.picture_blocks[first:end], strict=True)]
    candidates += [entry for entry in _fallbacks(page) if low <= entry[1] <= high]
    chosen, seen = [], set()
    for run, block in sorted(candidates):
        element = page.run_elements[run]
        is_lead = headline >= 0 and block <= blocks[0]
        if _belongs(page, blocks, element, block, is_lead) and (image := images.describe(element)) is not None:
            if image[0] is None or image[0] not in seen:
                chosen.append((run, block))
            seen.add(image[0])
    return chosen


def _headline(page: Page, first: int) -> int:
    """The headline shortly before block `first`, or -1."""
    for block in range(first - 1, max(first - 25, -1), -1):
        if page.tags[page.boxes[block]] == "h1":
            return block
        if 6 < page.sizes[block] < 200 and page.title.startswith(page.text(block)):
            return block
    return -1


def _fallbacks(page: Page) -> list[tuple[int, int]]:
    """The images in `<noscript>` for which the page has no other `<img>`, because a script would have made it."""
    found, run = [], 0
    tags = page.tags
    for noscript in elements_named(page, "noscript"):
        near = tags[max(noscript - 3, 0) : noscript + 4]
        if near.count("img") == 1 and tags[noscript + 1 : noscript + 2] == ["img"] and page.parents[noscript] > 1:
            try:
                run = page.run_elements.index(noscript + 1, run)
            except ValueError:
                break
            if not page.runs[run] and not page.flags[page.parents[noscript]] & (roles.HIDDEN | roles.PRE):
                found.append((run, bisect_right(page.starts, run)))
    return found


def _belongs(page: Page, blocks: list[int], element: int, block: int, is_lead: bool) -> bool:
    """Climb from a picture to the first element that holds body text, and judge what is passed on the way."""
    before, after = block, block
    """The picture and its caption lie between blocks `before - 1` and `after`."""
    leads_away = is_figure = False
    for _ in range(30):
        element = page.parents[element]
        if element < 0:
            return False
        tag, first, end = page.tags[element], page.first_block[element], page.end_block[element]
        if bisect_left(blocks, end) > bisect_left(blocks, first):
            break
        names = f"{tag} {page.class_of(element)} {page.marks.get(element, '')}".lower()
        if is_lead and end - first > 0 and first < block and end <= blocks[0] and _holds_heading(page, first, end):
            return not leads_away
        if tag == "aside" or (len(names) < 200 and _FURNITURE.search(names)):
            return False
        if tag == "a":
            leads_away = not _IMAGE_FILE.search(page.nodes[element].attr("href") or "")
        is_figure = is_figure or _CAPTIONED.search(names) is not None
        if end and (first < before or end > after):
            # Text that was not chosen comes with the picture: a caption, or the title of a teaser.
            if end - first > 6 or leads_away or not (is_figure or end - first < 3):
                return False
            if 2 * sum(page.link_sizes[first:end]) > sum(page.sizes[first:end]) and tag != "figure":
                return False
            before, after = min(first, before), max(end, after)
    else:
        return False
    if is_lead and not leads_away:
        return True
    index = bisect_left(blocks, after)
    follows = index > 0 and blocks[index - 1] >= max(first, before - 1)
    precedes = index < len(blocks) and blocks[index] <= min(end - 1, after)
    if index in (0, len(blocks)):
        # At the edge of the body, a picture must sit in the body's own element, not in a wrapper of the whole page.
        count = bisect_left(blocks, end) - bisect_left(blocks, first)
        return (follows or precedes) and not leads_away and 2 * count >= end - first
    near = blocks[index] - blocks[index - 1] <= after - before + 3
    return ((follows or precedes) and (near or not leads_away)) or (near and not leads_away)


def _holds_heading(page: Page, first: int, end: int) -> bool:
    return any(page.flags[box] & roles.HEADING for box in page.boxes[first : min(end, first + 25)])
