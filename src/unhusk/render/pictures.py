"""Which images belong to the body."""

import re
from bisect import bisect_left, bisect_right

from turbohtml import Element

from unhusk.page import roles
from unhusk.page.addresses import base_of
from unhusk.page.images import fallback_image, image_address
from unhusk.page.maths import image_formula
from unhusk.page.model import Page, collapse

_WORD = re.compile(r"[a-z]+")
_DECORATION = "avatar gravatar icon emoji emoticon smiley smilie spinner badge rating ad advert advertisement"
_DECORATIVE_NAMES = roles.name_set(f"{_DECORATION} logo author profile qrcode")
_DECORATIVE_FOLDERS = roles.name_set(f"{_DECORATION} button beacon pixel track tracking smile")
_DECORATIVE_FOLDERS |= {f"{word}s" for word in _DECORATIVE_FOLDERS}
_DECORATIVE_FILE = re.compile(r"(?:icon?|btn|button|avatar|noavatar|arrow|bullet|spacer)[-_][\w-]*\.(?:gif|png|svg)")
_FURNITURE = roles.name_set(
    "avatar ad ads adv advert advertisement advertising sponsor sponsors sponsored promo related recommend recommended "
    "share sharing social author authors byline profile newsletter subscribe sidebar logo logos signature qrcode ewm "
    "nav footer"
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
        node: Element | None = page.nodes[element]
        if node is not None and node.tag == "noscript":
            node = None if page.tags[element + 1 : element + 2] == ["img"] else fallback_image(node)
        if node is None:
            return None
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
            if small or _is_named_decoration((node.attr("class") or "").lower(), address.lower()):
                # In a table of features, a tick is the cell's value.
                is_value = (
                    alt and page.tags[page.parents[element]] == "td" and not page.end_block[page.parents[element]]
                )
                return (None, alt.lstrip("$")) if is_value and alt.lstrip("$") else None
        if (sizes.get("width"), sizes.get("height")) in _BANNERS or 0 < sizes.get("height", 0) <= 3:
            return None
        return address, alt


def _is_named_decoration(names: str, address: str) -> bool:
    return (
        not _DECORATIVE_NAMES.isdisjoint(_WORD.findall(names))
        or not _DECORATIVE_FOLDERS.isdisjoint(address.replace(".", "/").split("/"))
        or _DECORATIVE_FILE.match(address.rpartition("/")[2]) is not None
    )


def choose_pictures(page: Page, blocks: list[int], images: Images) -> list[tuple[int, int]]:
    """The run and following block of each picture that goes with the chosen `blocks`."""
    if not blocks:
        return []
    headline = _headline(page, blocks[0])
    low, high = (blocks[0] if headline < 0 else headline + 1), blocks[-1] + 1
    first, end = bisect_left(page.picture_blocks, low), bisect_right(page.picture_blocks, high)
    wrappers: dict[int, tuple[bool, bool, bool]] = {}
    chosen, seen = [], set()
    for run, block in zip(page.pictures[first:end], page.picture_blocks[first:end], strict=True):
        element = page.run_elements[run]
        is_lead = headline >= 0 and block <= blocks[0]
        if _belongs(page, blocks, element, block, is_lead, wrappers) and (image := images.describe(element)):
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


def _belongs(
    page: Page, blocks: list[int], element: int, block: int, is_lead: bool, wrappers: dict[int, tuple[bool, bool, bool]]
) -> bool:
    """Climb from a picture to the first element that holds body text, and judge what is passed on the way."""
    before, after = block, block
    """The picture and its caption lie between blocks `before - 1` and `after`."""
    leads_away = is_figure = False
    for _ in range(30):
        element = page.parents[element]
        if element < 0:
            return False
        tag, first, end = page.tags[element], page.first_block[element], page.end_block[element]
        if end and bisect_left(blocks, end) > bisect_left(blocks, first):
            break
        if is_lead and end - first > 0 and first < block and end <= blocks[0] and _holds_heading(page, first, end):
            return not leads_away
        if element not in wrappers:
            wrappers[element] = _judge_wrapper(page, element)
        furniture, figure, link = wrappers[element]
        if furniture:
            return False
        is_figure, leads_away = is_figure or figure, leads_away or link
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


def _judge_wrapper(page: Page, element: int) -> tuple[bool, bool, bool]:
    """Whether an element around a picture is furniture, a figure, and a link to another page."""
    tag = page.tags[element]
    leads_away = tag == "a" and not _IMAGE_FILE.search(page.nodes[element].attr("href") or "")
    names = f"{tag} {page.class_of(element)[:300]} {page.marks.get(element, '')[:100]}".lower()
    words = _WORD.findall(names)
    is_furniture = tag == "aside" or (len(words) < 25 and not _FURNITURE.isdisjoint(words))
    return is_furniture, _CAPTIONED.search(names) is not None, leads_away


def _holds_heading(page: Page, first: int, end: int) -> bool:
    return any(page.flags[box] & roles.HEADING for box in page.boxes[first : min(end, first + 25)])
