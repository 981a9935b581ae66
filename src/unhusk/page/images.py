"""The real address of an image, which a lazy loader may keep anywhere but in `src`."""

import re
from typing import Any

from turbohtml import Element, parse_fragment

from unhusk.page.addresses import absolute

_DEFERRED = re.compile(
    r"(?:[a-z]*[-_])*(?:lazy|actual|orig|original|real|full|data|cf)?src|original|zoomfile|file"
    r"|data-(?:original|lazy|lazy-?load|echo|url|(?:img|image)(?:-url)?)"
)
_DEFERRED_SET = re.compile(r"[a-z-]+src-?set")
_NOT_THE_IMAGE = re.compile(r"blur|thumb|low|placeholder|fallback|error|default|hover|video")
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:(?:lazy(?:_?load)?|img|image)[-_]?)?"
    r"(?:blank|spacer|clear|pixel|px|trans(?:parent)?|gr[ae]y|empty|none|1x1|1px|loading|loader|lazy|placeholder)"
    r"(?:[-_.][\w-]{1,12})?\.(?:gif|png|svg)(?:$|\?)|placeholder\.\w{3,4}$"
)
_TEMPLATE = re.compile(r"\{\{|\$\{|<%|\{width\}|\{size\}")
# https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute: an address may itself hold commas.
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|([^,]*+))")
_DESCRIPTOR = re.compile(r"\s*(\d{1,6}(?:\.\d{1,6})?)[wx]")


def image_address(node: Element, base: str) -> str | None:
    """The address of the picture that an `<img>` ends up showing; None if the page gives only a placeholder."""
    if address := _own_address(node, base):
        return address
    parent = node.parent
    if isinstance(parent, Element) and parent.tag == "picture":
        for source in _before(node):
            if source.tag == "source" and (address := _own_address(source, base)):
                return address
        node = parent
    for sibling in (_next_to(node, "next_sibling"), _next_to(node, "previous_sibling")):
        if sibling is not None and sibling.tag == "noscript" and (fallback := fallback_image(sibling)) is not None:
            return _own_address(fallback, base)
    return None


def fallback_image(noscript: Element) -> Element | None:
    """The `<img>` in a `<noscript>`, whose content is raw text, as in a browser."""
    return parse_fragment(noscript.text[:4000]).select_one("img")


def _own_address(node: Element, base: str) -> str | None:
    deferred: list[str] = []
    sets = []
    for name in node.attrs:
        if len(name) < 40 and name not in ("src", "alt", "class", "width", "height", "srcset", "sizes", "loading"):
            if _DEFERRED.fullmatch(name):
                if not _NOT_THE_IMAGE.search(name) and _is_path(value := node.attr(name) or ""):
                    deferred.insert(0 if name in ("data-src", "data-original") else len(deferred), value)
            elif _DEFERRED_SET.fullmatch(name):
                sets.append(node.attr(name) or "")
    for candidate in (*deferred, *map(largest, sets), node.attr("src")):
        if address := _usable(candidate, base):
            return address
    return _usable(largest(node.attr("srcset") or ""), base)


def largest(srcset: str) -> str | None:
    """The address of the widest or densest candidate in a `srcset` attribute."""
    best, best_size = None, -1.0
    for match in _CANDIDATE.finditer(srcset):
        descriptor = _DESCRIPTOR.match(match[2] or "")
        if (size := float(descriptor[1]) if descriptor else 1.0) > best_size:
            best, best_size = match[1].rstrip(","), size
    return best


def _is_path(value: str) -> bool:
    """Loaders also use these attributes as switches (`data-lazy="true"`) and for JSON."""
    return ("/" in value or "." in value) and not value.startswith(("{", "["))


def _usable(address: str | None, base: str) -> str | None:
    if not address or address.startswith(("data:", "#")):
        return None
    end = address[-80:].lower()
    if (".gif" in end or ".png" in end or ".svg" in end or "placeholder" in end) and _PLACEHOLDER.search(end):
        return None
    return None if _TEMPLATE.search(address) else absolute(base, address)


def _before(node: Element) -> list[Element]:
    """The few elements before `node`, in order."""
    found: list[Element] = []
    while len(found) < 12 and (sibling := _next_to(node, "previous_sibling")) is not None:
        found.append(node := sibling)
    return found[::-1]


def _next_to(node: Element, side: str) -> Element | None:
    """The element beside `node`, past a little text and a few comments."""
    sibling: Any = node
    for _ in range(6):
        if (sibling := getattr(sibling, side)) is None or isinstance(sibling, Element):
            return sibling
    return None
