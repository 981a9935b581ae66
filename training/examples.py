"""Turn labelled pages into training examples, with altered copies that keep the model from leaning on any one cue."""

import random
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from benchmarks.corpus import FOLDS, Labelled, fold_of
from benchmarks.scoring import words
from training.compose import Composer, Lines, lines_of
from training.labels import align, from_snippets
from unhusk.page.model import Page
from unhusk.page.walk import flatten, read
from unhusk.page.words import Count
from unhusk.select.model.graph import Graph, graph_of
from unhusk.select.wording import Wording

_KEY = "data-training-key"
_PROSE_KINDS = ("article", "documentation", "forum")

type Labels = dict[tuple[str | None, str], float]


@dataclass(slots=True)
class Example:
    graph: Graph
    labels: NDArray[np.float32]
    """For each block, the share of it that is body; NaN if unknown."""
    whole: bool
    """Whether the labels cover the page, as opposed to a few snippets."""
    exact: bool = False
    """Whether the labels are known by construction."""


@dataclass(slots=True)
class Source:
    """A corpus page and the examples made from it. The first is the page as it is."""

    record: Labelled
    examples: list[Example]
    usable: bool
    """False if the labelled text aligns too badly to train on."""
    lines: Lines | None = None
    wide: bool = False
    """Whether the page is in Chinese or Japanese."""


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
            elif (
                page.boxes[page.first_block[element]] == element
                and blocks == 1
                and left - amount > 200
                and rng.random() < body
            ):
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
        return Source(record, [], False)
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
    if whole and usable and record["kind"] in _PROSE_KINDS:
        _forgive_truncation(shares, graph)
    counts = wording.words.counts.sum(axis=0)
    lines, wide = lines_of(page, wording, shares), counts[Count.WIDE] > 0.4 * counts[Count.WORDS]
    return Source(record, [Example(graph, shares, whole)], bool(usable), lines, bool(wide))


def _forgive_truncation(shares: NDArray[np.float32], graph: Graph) -> None:
    """Some labels stop part of the way through a story or a thread. Do not teach that: mark the rest as unknown."""
    body, long = np.nan_to_num(shares) * graph.sizes, graph.sizes >= 12
    if len(paragraphs := np.flatnonzero(long & (shares > 0.5))):
        on_main_path = np.bincount(graph.paths, body)[graph.paths] > 0.25 * body.sum()
        rest = np.flatnonzero(long & on_main_path & (shares < 0.5))
        rest = rest[rest > paragraphs[-1]]
        if graph.sizes[rest].sum() > 0.25 * body.sum():
            shares[paragraphs[-1] + 1 : rest[-1] + 1] = np.nan


def _thinned(source: Source, peers: list[Source], rng: random.Random) -> Example | None:
    marked = _Marked(source.record, source.examples[0].labels, "own")
    marked.thin(rng)
    if rng.random() < 0.3:  # as a site from before HTML5 would be
        for node in marked.page.tree.select("header, footer, nav, aside, main, article, section, figure, figcaption"):
            node.tag = "div"
    return _example(flatten(marked.page.tree), marked.labels)


def _transplanted(source: Source, peers: list[Source], rng: random.Random) -> Example | None:
    """The page's content amid another page's furniture."""
    other = rng.choice(peers)
    own, host = (_Marked(s.record, s.examples[0].labels, name) for s, name in ((source, "own"), (other, "host")))
    content, slot = own.content(), host.content()
    if not content or not slot:
        return _thinned(source, peers, rng)
    if rng.random() < 0.5:
        host.thin(rng)
    slot.replace_with(content)
    host.page.tree.select_one("head").replace_with(own.page.tree.select_one("head"))
    return _example(flatten(host.page.tree), own.labels | host.labels)


def _composed(source: Source, peers: list[Source], rng: random.Random) -> Example | None:
    """See `compose`. Lines that the page lacks come from pages in the same script."""
    lines = source.lines
    if source.record["kind"] not in _PROSE_KINDS or not lines.body or not lines.title:
        return None
    alike = [peer.lines for peer in peers if peer.wide == source.wide]
    for part in ("links", "teasers", "legal", "promotions"):
        if not getattr(lines, part):
            if not (pools := [getattr(other, part) for other in alike if getattr(other, part)]):
                return None
            lines = replace(lines, **{part: rng.choice(pools)})
    composer = Composer(lines, rng)
    page = read(composer.page(source.record["kind"] == "forum"))
    wording = Wording(page)
    labels = np.array(
        [page.link_sizes[b] < page.sizes[b] and page.text(b) in composer.body for b in range(len(page))], np.float32
    )
    return Example(graph_of(page, wording), labels, True, exact=True) if labels.any() else None


def prepare(records: list[Labelled], seed: int) -> list[Source]:
    """Label the pages, and add altered copies of each. Pages only borrow from others in their own fold."""
    rng = random.Random(seed)
    sources = [_source(record) for record in records]
    whole = [source for source in sources if source.usable and source.examples[0].whole]
    for fold in range(FOLDS):
        peers = [source for source in whole if fold_of(source.record) == fold]
        for source in peers:
            for alter in (_thinned, _transplanted, _composed) * (9 if source.wide else 3):
                if example := alter(source, peers, rng):
                    source.examples.append(example)
    return sources
