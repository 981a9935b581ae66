"""The canonical address and the lead image."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from urllib.parse import urlsplit

from unhusk.metadata.clues import Clues
from unhusk.metadata.site import is_home
from unhusk.page.addresses import absolute, base_of
from unhusk.page.images import image_address
from unhusk.page.model import Page

_LONGEST = 4000
_NOT_A_LEAD = re.compile(r"logo|icon|avatar|sprite|badge|button|spacer|pixel|emoji|qr-?code|\.svg|\.gif", re.IGNORECASE)


def resolve(base: str, address: object) -> str | None:
    """An absolute web address, or None. A relative one is of no use to a caller who does not have the base."""
    if not isinstance(address, str) or len(address) > _LONGEST or not address.strip().isprintable():
        return None
    joined = absolute(base or "https:", address)
    return joined if joined and urlsplit(joined).netloc else None


def canonical(page: Page) -> str | None:
    """The address that the page gives for itself, or else the one that it was fetched from."""
    base = base_of(page)
    link = page.tree.select_one('link[rel~="canonical" i][href]')
    for stated in (link and link.attr("href"), page.meta.get("og:url")):
        address = resolve(base, stated)
        # Some sites name their home page on every page.
        if address and not (is_home(address) and page.url and not is_home(page.url)):
            return address
    return page.url


def lead_image(clues: Clues, url: str | None) -> str | None:
    """The image that the page declares, or else the first large one between the headline and the body's end."""
    page = clues.page
    base = base_of(page) or url or ""
    stated = [address for value in _declared_images(clues) if (address := resolve(base, value))]
    # Sites declare their logo for pages that have no picture.
    if address := next((address for address in stated if "logo" not in address.rpartition("/")[2].lower()), None):
        return address
    first = bisect_left(page.picture_blocks, min(clues.anchor, clues.start))
    for run, block in zip(page.pictures[first : first + 12], page.picture_blocks[first:], strict=False):
        if block > clues.end + 1:
            break
        element = page.run_elements[run]
        node = page.nodes[element]
        sizes = [(node.attr(side) or "").removesuffix("px") for side in ("width", "height")]
        if any(size.isdecimal() and len(size) < 4 and int(size) < 150 for size in sizes):
            continue
        around = {feature[3:] for feature in clues.markup.around(element, clues.anchor)}
        if not around.isdisjoint(("author", "byline", "user", "logo", "aside", "chrome", "comment")):
            continue
        address = resolve(base, image_address(node, base))
        if address and not _NOT_A_LEAD.search(f"{address.rpartition('/')[2]} {page.class_of(element)[:200]}"):
            return address
    return stated[0] if stated else None


def _declared_images(clues: Clues) -> Iterator[object]:
    meta, linked = clues.page.meta, clues.linked
    yield from map(meta.get, ("og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"))
    for item in (*[item for _, item in linked.subjects], linked.product or {}):
        for image in linked.objects(item.get("image") or item.get("thumbnailUrl"))[:1]:
            yield image.get("url") or image.get("contentUrl") or (image.get("name") if len(image) == 1 else None)
    yield meta.get("image")
