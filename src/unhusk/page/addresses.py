"""Make the addresses in a page absolute."""

import re
from urllib.parse import urljoin, urlsplit

from unhusk.page.model import Page

MAX_LENGTH = 4096
"""A longer address is dropped. One address can be written many times, so this keeps the output linear."""

# https://url.spec.whatwg.org/#concept-basic-url-parser strips these from the ends, and tabs and newlines from anywhere.
_EDGES = "".join(map(chr, range(33)))
_INSIDE = dict.fromkeys(map(ord, "\t\n\r"))
_ORIGIN = re.compile(r"https?://[\w.:-]+(?=[/?#]|$)", re.ASCII)


def base_of(page: Page) -> str:
    """The address that the page's links are relative to, honouring `<base>`; "" if it is unknown.

    A saved page has lost its address, but often states it.
    """
    if page.link_base is None:
        url = page.url or _stated_address(page)
        page.link_base = absolute(url, page.base) or url
    return page.link_base


def _stated_address(page: Page) -> str:
    link = page.tree.select_one("link[rel=canonical][href]")
    for address in (link.attr("href") if link is not None else None, page.meta.get("og:url")):
        if (address := absolute("", address)) and _ORIGIN.match(address):
            return address
    return ""


def absolute(base: str, address: str | None, schemes: tuple[str, ...] = ("http", "https")) -> str | None:
    """Resolve `address`. None if it is missing, malformed, or has a scheme other than `schemes`."""
    if not address or not (address := address.strip().strip(_EDGES)) or len(address) > MAX_LENGTH:
        return None
    if not address.isprintable():
        address = address.translate(_INSIDE)
    if "/." not in address and "http" in schemes and "https" in schemes:  # the usual cases, without parsing
        if _ORIGIN.match(address):
            return address
        if address[0] == "/" and address[1:2] != "/" and (origin := _ORIGIN.match(base, 0, MAX_LENGTH)):
            return origin[0] + address
    try:
        joined = urljoin(base[:MAX_LENGTH] or ("https:" if address.startswith("//") else ""), address)
        return joined if len(joined) <= MAX_LENGTH and urlsplit(joined).scheme in ("", *schemes) else None
    except ValueError:
        return None
