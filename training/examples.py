"""Turn labelled pages into training examples, with altered copies that keep the model from leaning on any one cue."""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from benchmarks.corpus import Labelled, fold_of
from benchmarks.scoring import words
from training.labels import align, from_snippets
from unhusk.page.model import Page
from unhusk.page.walk import flatten, read
from unhusk.select.model.graph import Graph, graph_of
from unhusk.select.wording import Wording

_KEY = "data-training-key"

type Labels = dict[tuple[str | None, str], float]


@dataclass(slots=True)
class Example:
    graph: Graph
    labels: NDArray[np.float32]
    """For each block, the share of it that is body; NaN if unknown."""
    whole: bool
    """Whether the labels cover the page, as opposed to a few snippets."""


@dataclass(slots=True)
class Source:
    """A corpus page and the examples made from it. The first is the page as it is."""

    record: Labelled
    examples: list[Example]
    texts: list[str]
    headline: int
    usable: bool
    """False if the labelled text aligns too badly to train on."""


class _Marked:
    """A parsed page whose elements carry keys, so that blocks can be given their labels after the tree has changed."""

    def __init__(self, record: Labelled, shares: NDArray[np.float32], prefix: str) -> None:
        self.page = page = read(record["html"])
        self.headline = Wording(page).headline
        self.labels: Labels = {}
        for block, owner in enumerate(page.owners):
            key = page.nodes[owner].attrs[_KEY] = f"{prefix}{owner}"
            self.labels[key, page.text(block)] = shares[block]
        self.body = np.append(0, np.cumsum(np.nan_to_num(shares) * page.sizes))

    def body_in(self, element: int) -> float:
        return self.body[self.page.end_block[element]] - self.body[self.page.first_block[element]]

    def holds_headline(self, element: int) -> bool:
        return self.headline in self.page.blocks_in(element)

    def content(self) -> Element | None:
        """The innermost element with the headline and nearly all of the body."""
        for element in range(len(self.page.nodes) - 1, 1, -1):
            if self.body_in(element) > 0.9 * self.body[-1] and (self.headline < 0 or self.holds_headline(element)):
                return self.page.nodes[element] if self.page.tags[element] in ("div", "article", "main") else None
        return None

    def thin(self, rng: random.Random) -> None:
        """Remove parts of the furniture and of the body, to make a plainer site or a shorter story."""
        page = self.page
        furniture, body = rng.choice((0.03, 0.15, 0.4)), rng.choice((0, 0, 0.4, 0.8))
        left = self.body[-1]
        for element in range(2, len(page.nodes)):
            if not page.end_block[element] or self.holds_headline(element):
                continue
            amount, blocks = self.body_in(element), len(page.blocks_in(element))
            if not amount:
                if rng.random() < furniture:
                    page.nodes[element].extract()
            elif blocks == 1 and page.boxes[page.first_block[element]] == element and left - amount > 200:
                if rng.random() < body:
                    page.nodes[element].extract()
                    left -= amount


def _example(page: Page, labels: Labels) -> Example | None:
    keys = [(page.nodes[owner].attr(_KEY), page.text(block)) for block, owner in enumerate(page.owners)]
    shares = np.array([labels.get(key, np.nan) for key in keys], np.float32)
    return Example(graph_of(page, Wording(page)), shares, True) if np.nansum(shares) else None


def _source(record: Labelled) -> Source:
    page = read(record["html"])
    texts = [page.text(block) for block in range(len(page))]
    if not texts:
        return Source(record, [], texts, -1, False)
    wording = Wording(page)
    graph, whole = graph_of(page, wording), "text" in record
    if whole:
        shares = align(texts, record["text"])
        usable = np.nansum(shares * graph.sizes) > 0.7 * len(words(record["text"])) > 0
    else:
        shares = from_snippets(texts, record.get("has", []), record.get("lacks", []))
        usable = not np.isnan(shares).all()
    if wording.headline >= 0:
        shares[wording.headline] = np.nan  # the sets disagree, and it is never part of the body
    return Source(record, [Example(graph, shares, whole)], texts, wording.headline, bool(usable))


def prepare(records: list[Labelled], copies: int, seed: int) -> list[Source]:
    """Label the pages, and add `copies` altered copies of each. Furniture is only borrowed within a fold."""
    rng = random.Random(seed)
    sources = [_source(record) for record in records]
    whole = [source for source in sources if source.usable and source.examples[0].whole]
    by_fold: dict[int, list[Source]] = {}
    for source in whole:
        by_fold.setdefault(fold_of(source.record), []).append(source)
    for source in whole:
        for copy in range(copies):
            marked = _Marked(source.record, source.examples[0].labels, "own")
            tree, labels, content = marked.page.tree, marked.labels, marked.content()
            if copy % 2 and content:
                other = rng.choice(by_fold[fold_of(source.record)])
                host = _Marked(other.record, other.examples[0].labels, "host")
                if slot := host.content():
                    if rng.random() < 0.5:
                        host.thin(rng)
                    slot.replace_with(content)
                    host.page.tree.select_one("head").replace_with(tree.select_one("head"))
                    tree, labels = host.page.tree, labels | host.labels
            if tree is marked.page.tree:
                marked.thin(rng)
            if example := _example(flatten(tree), labels):
                source.examples.append(example)
    return sources
