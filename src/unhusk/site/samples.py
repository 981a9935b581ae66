"""Boil a stream of pages down to a bounded set of samples, the same set whatever their order."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from unhusk.options import Options
from unhusk.page.decode import decode
from unhusk.page.walk import read
from unhusk.select.body import Body, find_body
from unhusk.site.leaves import PROSE, Leaves, openings, read_leaves

MAX_SAMPLES = 500
MAX_BLOCKS = 300_000
"""Fewer samples are kept if their pages are so long as to pass this in all."""
MAX_WHOLE = 6
"""This many samples keep their parsed page, to be searched for authors and dates."""


class Served(Protocol):
    """A page with the HTTP header that names its charset."""

    @property
    def content(self) -> bytes | str: ...
    @property
    def content_type(self) -> str | None: ...


@dataclass(slots=True, eq=False)
class Sample:
    """What learning needs of one page. The arrays have a row for each block."""

    title: str
    headline: int | None
    """The headline's fingerprint."""
    is_article: bool
    leaves: Leaves
    openings: list[str]
    sizes: NDArray[np.intc]
    prose: NDArray[np.bool_]
    scores: NDArray[np.floating]
    keep: NDArray[np.bool_]
    body: Body | None

    @classmethod
    def of(cls, body: Body, leaves: Leaves) -> Sample:
        """Summarise a page that the learned model has scored."""
        shown = body.shown or body
        page, headline, selection = shown.page, shown.wording.headline, shown.selection
        sizes = np.array(page.sizes, np.intc)
        return cls(
            title=page.title[:500],
            headline=int(leaves.prints[headline]) if headline >= 0 else None,
            is_article=selection.kind == "article",
            leaves=leaves,
            openings=openings(page),
            sizes=sizes,
            prose=sizes - page.link_sizes >= PROSE,
            scores=selection.scores,
            keep=selection.keep,
            body=body,
        )


def gather(pages: Iterable[bytes | str | Served], options: Options) -> tuple[list[Sample], int]:
    """The pages whose text has the lowest digests, in that order, and the number of pages that had any text."""
    chosen: dict[bytes, tuple[int, Sample]] = {}
    count, blocks, ceiling = 0, 0, None
    for item in pages:
        html = _decode(item, options.max_bytes)
        if html is None or not (page := read(html, None, options.drop)):
            continue
        count += 1
        leaves = read_leaves(page)
        digest = blake2b(leaves.prints.astype("<i8").tobytes(), digest_size=16).digest()
        if ceiling is not None and digest >= ceiling:
            continue
        rank = zlib.crc32(html.encode(errors="replace"))  # decides between pages that differ only in their markup
        if digest in chosen and chosen[digest][0] <= rank:
            continue
        blocks += len(page) * (digest not in chosen)
        chosen[digest] = rank, Sample.of(find_body(page, "auto", options), leaves)
        digests = sorted(chosen)
        if len(digests) > MAX_WHOLE:
            chosen[max(digest, digests[MAX_WHOLE])][1].body = chosen[digests[MAX_WHOLE]][1].body = None
        while len(digests) > MAX_SAMPLES or (blocks > MAX_BLOCKS and len(digests) > MAX_WHOLE):
            ceiling = digests.pop()
            blocks -= len(chosen.pop(ceiling)[1].sizes)
    return [chosen[digest][1] for digest in sorted(chosen)], count


def _decode(item: bytes | str | Served, max_bytes: int) -> str | None:
    if isinstance(item, bytes | str):
        return decode(item, None, max_bytes).html
    if isinstance(item, bytearray | memoryview):
        return decode(bytes(item), None, max_bytes).html
    if not hasattr(item, "content") or not hasattr(item, "content_type"):
        raise TypeError(f"each page must be bytes or str, not {type(item).__name__}")
    return decode(item.content, item.content_type, max_bytes).html


def distinct(samples: list[Sample]) -> list[Sample]:
    """The first sample of each article. The text of an article that came twice must not pass for furniture."""
    spread = Counter(mark for sample in samples for mark in set(sample.leaves.prints[sample.prose].tolist()))
    seen: set[Hashable] = set()
    firsts = []
    for sample in samples:
        signs = set(_signs(sample, spread, len(samples)))
        if seen.isdisjoint(signs):
            firsts.append(sample)
        seen |= signs
    return firsts


def _signs(sample: Sample, spread: Counter[int], total: int) -> Iterator[Hashable]:
    """Values that copies of an article share, though their sidebars, titles or a few lines may differ."""
    prints, name = sample.leaves.prints, (sample.title, sample.headline)
    named = sample.headline is not None  # a title that the page does not show may be the whole site's
    if named and sample.prose.any():
        yield name, frozenset(prints[sample.prose | sample.keep].tolist())
    story = sample.prose & sample.keep
    lines = [
        (spread[mark], -size, mark)
        for mark, size in zip(prints[story].tolist(), sample.sizes[story].tolist(), strict=True)
        if spread[mark] < total
    ]
    if lines and named:
        yield name, min(lines, key=lambda line: line[1:])  # the same longest paragraph
    if lines and (fewest := min(lines)[0]) <= max(2, total // 2):  # the same rarest paragraphs, so none of its own
        yield frozenset(line for line in lines if line[0] == fewest)
