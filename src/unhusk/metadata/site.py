"""The site's name."""

import re

from unhusk.metadata.clues import Clues
from unhusk.metadata.text import declared, key_of
from unhusk.page.model import Page

_UNSPACED = r"[^\W\x00-\u052f]"
"""A Han letter or the like. Written as what it is not, because a wide range is slow to compile."""
SEPARATOR = re.compile(
    r"\s[-–—|·•»«›‹>/~*✓⋆★_]{1,2}\s|\s?[|｜丨»]\s?|\s::?\s|\s?::\s?|(?<=\w)[-–—]\s(?=[A-Z])|\s[-–—](?=[A-Z])"
    rf"|\s?[-–—－_]{{1,3}}\s?(?={_UNSPACED}|[《【])|(?:(?<={_UNSPACED})|(?<=[）》？！]))[-–—－_]+\s?"
)
"""What stands between a headline and the names of its section and site."""

_HOST = re.compile(r"(?:[a-z]+:)?//([^/?#:]{1,253})", re.IGNORECASE)
_NOT_A_NAME = frozenset(("www", "com", "org", "net", "gov", "edu", "blog", "news", "docs", "forum", "forums", "shop"))


def is_home(address: str) -> bool:
    """Whether an absolute address is a site's front page."""
    path = "".join(address.partition("#")[0].split("/", 3)[3:])
    return not path or path.startswith("?utm_") or (path.startswith("index.") and "?" not in path and "/" not in path)


def _logo(page: Page) -> str:
    """The text of a link to the front page among the page's first lines."""
    for block, owner in enumerate(page.owners[:6]):
        if page.link_sizes[block] == page.sizes[block] < 60 and page.tags[owner] == "a":
            address = page.nodes[owner].attr("href") or ""
            if address == "/" or (address.startswith("http") and is_home(address)):
                return page.text(block)
    return ""


class Site:
    """The names that a page gives its site, best first, and the words of its host name."""

    def __init__(self, clues: Clues) -> None:
        meta = clues.page.meta
        names = [clues.hints.site_name, declared(meta.get("og:site_name")), *clues.linked.site_names[:3]]
        names += [declared(meta.get("application-name")), declared(meta.get("citation_journal_title"))]
        self.names = [name for name in dict.fromkeys(names) if name and len(name) < 150 and "://" not in name]
        self._keys = set(map(key_of, self.names))
        found = _HOST.match(clues.page.url or meta.get("og:url", ""))
        self.host = found[1].lower() if found else ""
        self.is_home = bool(found) and is_home(clues.page.url or meta["og:url"])
        labels = self.host.removeprefix("www.").replace("-", "").split(".")
        self._labels = [label for label in labels[:-1] if len(label) > 2 and label not in _NOT_A_NAME]
        self._keys.update(("".join(labels), "www" + "".join(labels), *self._labels[-1:]))
        self._keys.add(key_of(_logo(clues.page)))
        self._keys.discard("")

    def is_name(self, key: str) -> bool:
        """Whether a text, given as its `key_of`, is the site's name."""
        return key in self._keys or key.removeprefix("the") in self._keys

    def resembles(self, key: str) -> bool:
        """Whether a text is much of the site's name, or the name with a little more."""
        for name in (*self._keys, *self._labels):
            if (name in key and len(key) < 3 * len(name) + 6) or (key in name and 3 * len(key) > len(name)):
                return True
        return False


def site_name(clues: Clues, site: Site, title: str | None) -> str | None:
    """The declared name, or else the part of `<title>` that the host name or the headline shows to be one."""
    if site.names:
        return site.names[0]
    whole = declared(clues.page.title)
    parts = [part for part in map(str.strip, SEPARATOR.split(whole)) if key_of(part)]
    headline = key_of(title or "")
    others = [part for part in parts if key_of(part) not in headline]
    for part in reversed(others):
        if site.resembles(key_of(part)):
            return part
    if others and len(others) < len(parts):
        # A tag line may stand there too, so the page must show the name, as a logo or a footer does.
        name = others[-1] if others[-1] == parts[-1] else others[0]
        if len(name) < 60 and any(name in run for run in clues.page.runs):
            return name
    return None
