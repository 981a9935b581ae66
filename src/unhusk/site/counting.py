"""Count the samples' leaf patterns, and sort their paths into the two sets."""

from collections import Counter, defaultdict
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from unhusk.site.leaves import BITS, Markup, excerpt
from unhusk.site.names import stable_names, step_of
from unhusk.site.outline import Node
from unhusk.site.samples import Sample

MAX_PATHS = 2000
MAX_REPEATS = 5000
"""Past these limits a template keeps the paths and the repeated lines that most samples have."""


class Tally:
    """One tree of the paths of all samples, with the patterns on them."""

    def __init__(self, samples: list[Sample], first_threshold: int, second_threshold: int) -> None:
        self.samples = samples
        self._numbers: dict[tuple[int, str], int] = {}
        self._steps: dict[Markup, str] = {}
        self._stable = stable_names([sample.leaves.markup for sample in samples])
        self._presence: Counter[int] = Counter()
        self.paths = [self._add(sample) for sample in samples]
        """For each sample, the path of each block."""
        patterns = [
            (paths << BITS | sample.leaves.prints).tolist() for paths, sample in zip(self.paths, samples, strict=True)
        ]
        self._counts: Counter[int] = Counter()
        for page in patterns:
            self._counts.update(set(page))
        counts = [np.array(list(map(self._counts.__getitem__, page))) for page in patterns]
        self.own = [count < first_threshold for count in counts]
        """For each sample, the blocks whose text varies from page to page."""
        self.repeated = [count >= second_threshold for count in counts]
        self._openings: dict[int, str] = {}
        for sample, page, repeated in zip(samples, patterns, self.repeated, strict=True):
            self._openings.update(
                zip(compress(page, flags := repeated.tolist()), compress(sample.openings, flags), strict=True)
            )

    def _add(self, sample: Sample) -> NDArray[np.int64]:
        numbers, steps = self._numbers, self._steps
        found: list[int] = []
        for parent, markup in zip(sample.leaves.parents, sample.leaves.markup, strict=True):
            if (step := steps.get(markup)) is None:
                step = steps[markup] = step_of(markup, self._stable)
            found.append(numbers.setdefault((found[parent] if found else -1, step), len(numbers)))
        self._presence.update(set(found))
        return np.array(found, np.int64)[sample.leaves.nodes]

    def outline(self, authors: set[int], dates: set[int]) -> tuple[Node, ...]:
        """The template's nodes in depth-first order, given the paths that hold authors and dates."""
        pages, body = self._votes()
        repeats = defaultdict(list)
        for pattern in sorted(self._openings, key=self._counts.__getitem__, reverse=True)[:MAX_REPEATS]:
            repeats[pattern >> BITS].append((pattern & (1 << BITS) - 1, excerpt(self._openings[pattern])))
        fixed = {pattern >> BITS for pattern in self._openings}
        # A parent is in as many samples as its child, and has a lower number, so it is never the one cut.
        kept = set(sorted(range(len(self._numbers)), key=self._presence.__getitem__, reverse=True)[:MAX_PATHS])
        children = defaultdict(list)
        for (parent, step), path in self._numbers.items():
            if path in kept:
                children[parent].append((step, path))
        nodes, waiting = [], [(0, "html", 0)]
        while waiting:
            depth, step, path = waiting.pop()
            facts = (pages[path] > 0, path in fixed, pages[path], body[path], path in authors, path in dates)
            nodes.append(Node(depth, step, *facts, tuple(sorted(repeats.get(path, ())))))
            if path in children:
                waiting += [(depth + 1, *child) for child in sorted(children[path], reverse=True)]
        return tuple(nodes)

    def _votes(self) -> tuple[list[int], list[float]]:
        """For each path, the number of samples with their own text on it, and the mean of that text's scores."""
        size = len(self._numbers)
        pages, total = np.zeros(size, np.intp), np.zeros(size)
        for sample, paths, own in zip(self.samples, self.paths, self.own, strict=True):
            present, places = np.unique(paths[own], return_inverse=True)
            sizes = sample.sizes[own]
            pages[present] += 1
            total[present] += np.bincount(places, sizes * sample.scores[own]) / np.bincount(places, sizes)
        return pages.tolist(), (total / np.maximum(pages, 1)).round(2).tolist()
