"""Footnotes and horizontal rules, which Markdown and HTML show and plain text does not."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from urllib.parse import unquote

from unhusk.page.model import Page

_MARK = re.compile(r"\s*[\[(]?(?:(?:note|注) ?)?([0-9]{1,4}|[a-z]|[*†‡]{1,3})[\])]?\s*")


def span_of(page: Page, blocks: list[int]) -> range:
    """A stretch of the page's elements that holds the markup within and between `blocks`."""
    if not blocks:
        return range(0)
    return range(page.boxes[blocks[0]], max(page.run_elements[page.starts[blocks[0]] : page.stops[blocks[-1]]]) + 1)


def _elements_named(page: Page, tag: str, span: range) -> Iterator[int]:
    element = span.start - 1
    for _ in range(page.tags[span.start : span.stop].count(tag)):
        element = page.tags.index(tag, element + 1)
        yield element


def find_notes(page: Page, blocks: list[int], span: range) -> tuple[dict[int, str], dict[int, str]]:
    """The labels of the footnotes among `blocks` and of the references to them, each by element."""
    tags, parents = page.tags, page.parents
    links: set[int] = set()
    for sup in _elements_named(page, "sup", span):
        for link in (parents[sup], sup + 1, sup + 2):
            if link < len(tags) and tags[link] == "a" and (link < sup or sup in (parents[link], parents[link - 1])):
                links.add(link)
    links |= {element for element, mark in page.marks.items() if "noteref" in mark and tags[element] == "a"}
    if not links:
        return {}, {}
    targets = {mark.partition(" ")[0]: element for element, mark in page.marks.items()}
    shown: set[int] = set()
    for block in blocks:
        for element in page.run_elements[page.starts[block] : page.stops[block]]:
            shown.update((element, parents[element]))
    notes: dict[int, str] = {}
    references, labels = {}, set()
    for link in sorted(shown.intersection(links)):
        node = page.nodes[link]
        target = targets.get(unquote((node.attr("href") or "").partition("#")[2]), -1)
        if target < link or tags[target] not in ("li", "p", "div", "aside") or not (mark := _MARK.fullmatch(node.text)):
            continue
        if not 0 < bisect_left(blocks, page.end_block[target]) - bisect_left(blocks, page.first_block[target]) < 10:
            continue
        if target not in notes:
            label = mark[1] if mark[1].isalnum() and mark[1] not in labels else f"n{len(notes) + 1}"
            labels.add(notes.setdefault(target, label))
        references[link] = notes[target]
    return notes, references


def find_rules(page: Page, blocks: list[int], span: range) -> list[int]:
    """The chosen blocks that a horizontal rule parts from the chosen block before."""
    found = []
    for rule in _elements_named(page, "hr", span):
        if rule + 1 < len(page.tags) and page.parents[rule + 1] == page.parents[rule]:
            block = page.first_block[rule + 1]
            index = bisect_left(blocks, block)
            if 0 < index < len(blocks) and blocks[index - 1 : index + 1] == [block - 1, block]:
                found.append(block)
    return found
