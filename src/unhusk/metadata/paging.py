"""The next page of a paged article.

"Next" also leads to the next article, so a link counts only if its address is this one with the next page number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from unhusk.metadata.clues import Clues
from unhusk.metadata.cues import CUES
from unhusk.metadata.links import resolve
from unhusk.page.addresses import base_of

_WORD = re.compile(r"[^\W\d_]+")
_PAGE_KEY = re.compile(r"(?:\w{0,8}_)?(?:pag(?:e|ed|ina)(?:_?(?:no|num|number|index))?|pg|pn|seite|strona)")
_SUFFIX = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$")
_PAGE_IN_PATH = re.compile(r"(?:[/_,.-]((?:page|pagina|seite|strona|p)[/_-]?)|[/_,-])(\d{1,3})$")
_DISCUZ = re.compile(r"(/thread-\d+)-(\d{1,4})-\d+$")
_ARROWS = (">", "›", "»", "→")
_MOST_LINKS = 60


class _Article(NamedTuple):
    """An address without its page number."""

    host: str
    path: str
    query: frozenset[tuple[str, str]]

    @property
    def is_named(self) -> bool:
        """Whether the path ends in a slug or an identifier, and not in a section's name."""
        last = self.path.rpartition("/")[2]
        return last.count("-") > 1 or sum(map(str.isdigit, last)) > 4


def _read(address: str) -> tuple[_Article, dict[_Article, tuple[int, bool]]]:
    """An address as a first page, and each way to read it as a numbered one: the number, and if it is called a page."""
    parts = urlsplit(address)
    path = _SUFFIX.sub("", parts.path).removesuffix("/index").rstrip("/")
    query = frozenset((key.lower(), value) for key, value in parse_qsl(parts.query) if not key.startswith("utm_"))
    whole = _Article(parts.netloc.removeprefix("www."), path, query)
    ways = {}
    for key, value in sorted(query)[:20]:
        if value.isdecimal() and len(value) < 6 and (key == "p" or _PAGE_KEY.fullmatch(key)):
            ways[whole._replace(query=query - {(key, value)})] = (int(value), key != "p")
    if match := _DISCUZ.search(path):
        ways[whole._replace(path=path[: match.end(1)])] = (int(match[2]), True)
    elif match := _PAGE_IN_PATH.search(path):
        ways[whole._replace(path=path[: match.start()])] = (int(match[2]), bool(match[1]))
    return whole, ways


def _follows(address: str, target: str, says_page: bool) -> bool:
    whole, ways = _read(address)
    for article, (number, is_page) in _read(target)[1].items():
        if article == whole and (number == 2 or (number == 1 and says_page)):  # some sites count from 0
            return True
        # `/news/41` and `/news/42` are two articles.
        if article in ways and number == ways[article][0] + 1 and (is_page or says_page or article.is_named):
            return True
    return False


def _links(clues: Clues) -> Iterator[tuple[str | None, bool]]:
    """The addresses of links that say "next" or a number, and whether they say "next page"."""
    page = clues.page
    if link := page.tree.select_one('link[rel~="next" i]'):
        yield link.attr("href"), False
    tags, first, end = page.tags, page.first_block, page.end_block
    for element in range(page.boxes[clues.anchor] if clues.anchor < len(page) else 0, len(tags)):
        if (
            tags[element] != "a"
            or end[element] - first[element] > 1
            or (end[element] and page.sizes[first[element]] > 30)
        ):
            continue
        node = page.nodes[element]
        if len(text := node.text.strip().lower()) > 40:
            continue
        words = _WORD.findall(text) or _WORD.findall((node.attr("aria-label") or node.attr("title") or "")[:40].lower())
        label = "_".join(words)
        is_number = text.strip("[]第页頁 ").removeprefix("page ").isdecimal()
        if label in CUES["next_page"]:
            yield node.attr("href"), True
        elif is_number or label in CUES["next"] or text in _ARROWS or "next" in (node.attr("rel") or ""):
            yield node.attr("href"), False


def next_page(clues: Clues, url: str | None) -> str | None:
    """The address of the page that continues this one. `url` is the canonical address."""
    base = base_of(clues.page) or url or ""
    address = resolve("", clues.page.url or url)
    for href, says_page in sorted(_links(clues), key=lambda link: not link[1])[:_MOST_LINKS]:
        target = resolve(base, href) if href and not href.startswith("#") else None
        if not target or "comment-page" in target or "#comment" in target:
            continue
        if _follows(address, target, says_page) if address else says_page:
            return target.partition("#")[0]
    return None
