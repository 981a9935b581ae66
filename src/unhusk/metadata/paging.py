"""The next page of a paged article.

"Next" also leads to the next article, so a link counts only if its address is this page's with a page number one higher.
"""

import re
from urllib.parse import parse_qsl, urlsplit

from unhusk.metadata.clues import Clues
from unhusk.metadata.cues import CUES
from unhusk.metadata.links import resolve
from unhusk.page.addresses import base_of
from unhusk.page.model import Page

_WORD = re.compile(r"[^\W\d_]+")
_PAGE_KEY = re.compile(r"(?:\w{0,8}_)?(?:pag(?:e|ed|ina)(?:_?(?:no|num|number|index|id))?|pg|pn|seite|strona|cp)")
_OFFSET_KEYS = ("start", "offset", "st")
_SUFFIX = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$")
_PAGE_IN_PATH = re.compile(r"(?:[/_,.-]((?:page|pagina|seite|strona|p)[/_-]?)|[/_,-])(\d{1,3})$")
_DISCUZ = re.compile(r"(.*/thread-\d+)-(\d{1,4})-\d+")
_MOST_LINKS = 60


def _positions(address: str) -> dict[object, tuple[int, bool]]:
    """Each way to read an address as an article and a page number, and whether it calls the number a page."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return {}
    host, path = parts.netloc.removeprefix("www."), _SUFFIX.sub("", parts.path).removesuffix("/index").rstrip("/")
    query = {key.lower(): value for key, value in parse_qsl(parts.query) if not key.startswith("utm_")}
    ways: dict[object, tuple[int, bool]] = {(host, path, frozenset(query.items())): (1, False)}
    for key, value in list(query.items())[:20]:
        if (
            value.isdecimal()
            and len(value) < 6
            and ((is_page := _PAGE_KEY.fullmatch(key)) or key == "p")
            and key != "page_id"
        ):
            ways[host, path, frozenset(query.items() - {(key, value)})] = (int(value), bool(is_page))
    if match := _DISCUZ.fullmatch(path):
        ways[host, match[1], frozenset(query.items())] = (int(match[2]), True)
    elif match := _PAGE_IN_PATH.search(path):
        ways[host, path[: match.start()], frozenset(query.items())] = (int(match[2]), bool(match[1]))
    return ways


def _follows(here: dict[object, tuple[int, bool]], address: str, says_page: bool) -> bool:
    for article, (number, is_page) in _positions(address).items():
        if article in here and number - here[article][0] in ((1, 0) if number == 1 and says_page else (1,)):
            # `/news/41` and `/news/42` are two articles, while `/story` and `/story/2` are two pages of one.
            is_first = article == next(iter(here))
            is_numbered = article != next(iter(_positions(address)))
            if is_numbered and (is_page or says_page or is_first or _names_an_article(article)):
                return True
    return False


def _names_an_article(article: object) -> bool:
    """Whether the end of a path is a slug or an identifier, and not a section's name."""
    last = article[1].rpartition("/")[2]  # type: ignore[index]
    return last.count("-") > 1 or sum(map(str.isdigit, last)) > 4


def _links(clues: Clues) -> list[tuple[str | None, bool]]:
    """The addresses of links that say "next" or a number, and whether they say "next page"."""
    page = clues.page
    links = []
    for node in page.tree.iter_elements(("a", "link")):
        if node.tag == "link":
            if "next" in (node.attr("rel") or "").lower():
                links.append((node.attr("href"), False))
    for element in _anchors(page, clues.anchor):
        node = page.nodes[element]
        text = node.text.strip()[:100].lower()
        label = "_".join(
            _WORD.findall(text) or _WORD.findall((node.attr("aria-label") or node.attr("title") or "")[:100].lower())
        )
        says_page = label in CUES["next_page"]
        is_number = text.strip("[]第页頁 ").removeprefix("page ").isdecimal()
        if (
            says_page
            or is_number
            or label in CUES["next"]
            or text in (">", "›", "»", "→")
            or "next" in (node.attr("rel") or "")
        ):
            links.append((node.attr("href"), says_page))
    return sorted(links, key=lambda link: not link[1])[:_MOST_LINKS]


def _anchors(page: Page, block: int) -> list[int]:
    """The small links from a block on."""
    start = page.boxes[block] if block < len(page) else 0
    tags, first, end = page.tags, page.first_block, page.end_block
    return [
        element
        for element in range(start, len(tags))
        if tags[element] == "a" and (not end[element] or page.sizes[first[element]] < 40)
    ]


def next_page(clues: Clues, url: str | None) -> str | None:
    """The address of the page that continues this one."""
    base = base_of(clues.page) or url or ""
    address = clues.page.url or url
    here = _positions(address or "")
    for href, says_page in _links(clues):
        if not href or href.startswith("#") or "comment" in href.rpartition("/")[2] or "comment-page" in href:
            continue
        if not (target := resolve(base, href)):
            continue
        if _follows(here, target, says_page) if address else says_page:
            return target.partition("#")[0]
    return None
