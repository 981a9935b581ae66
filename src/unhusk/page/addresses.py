"""Make the addresses in a page absolute."""

from urllib.parse import urljoin, urlsplit

from unhusk.page.model import Page


def base_of(page: Page) -> str:
    """The address that the page's links are relative to, honouring `<base>`; "" if it is unknown."""
    base = page.tree.select_one("base[href]")
    return (base and absolute(page.url or "", base.attr("href"))) or page.url or ""


def absolute(base: str, address: str | None, schemes: tuple[str, ...] = ("http", "https")) -> str | None:
    """Resolve `address`. None if it is missing, malformed, or has a scheme other than `schemes`."""
    if not address or not (address := address.strip()):
        return None
    try:
        joined = urljoin(base, address)
        return joined if urlsplit(joined).scheme in ("", *schemes) else None
    except ValueError:
        return None
