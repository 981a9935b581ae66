"""Count the samples' leaf patterns, and sort their paths into the two sets."""

from collections import Counter, defaultdict
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from unhusk.site.index import Place
from unhusk.site.leaves import BITS, Markup, excerpt
from unhusk.site.names import spell, stable_names
from unhusk.site.samples import Sample

MAX_PATHS = 2000
MAX_REPEATS = 5000
"""Past these limits a template keeps the paths and the repeated lines that most samples have."""


class Tally:
    """The paths of all samples, numbered, with the patterns on them."""

    def __init__(self, samples: list[Sample], first_threshold: int, second_threshold: int) -> None:
        self.samples = samples
        self._numbers: dict[str, int] = {}
        self._steps: dict[Markup, tuple[str, bool]] = {}
        self._stable = stable_names([sample.leaves for sample in samples])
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
        numbers, spelled = self._numbers, spell(sample.leaves, self._stable, self._steps)
        found = [numbers.setdefault(path, len(numbers)) for path in spelled.values()]
        self._presence.update(set(found))
        paths = np.zeros(len(sample.leaves.parents), np.int64)
        paths[list(spelled)] = found
        return paths[sample.leaves.nodes]

    def places(self, authors: set[int], dates: set[int]) -> tuple[Place, ...]:
        """The template's paths, given those that hold authors and dates."""
        pages, body, main = self._votes()
        repeats = defaultdict(list)
        for pattern in sorted(self._openings, key=self._counts.__getitem__, reverse=True)[:MAX_REPEATS]:
            repeats[pattern >> BITS].append((pattern & (1 << BITS) - 1, excerpt(self._openings[pattern])))
        names = list(self._numbers)
        places = [
            Place(
                names[path],
                pages[path],
                body[path],
                main[path],
                path in authors,
                path in dates,
                tuple(sorted(repeats[path])),
            )
            for path, _ in self._presence.most_common(MAX_PATHS)
        ]
        return tuple(sorted(places))

    def _votes(self) -> tuple[list[int], list[float], list[bool]]:
        """For each path: the samples with their own text on it, its mean score, and whether it is a main path."""
        size = len(self._numbers)
        pages, totals = np.zeros(size, np.intp), np.zeros((3, size))
        for sample, paths, own in zip(self.samples, self.paths, self.own, strict=True):
            present, places = np.unique(paths[own], return_inverse=True)
            sizes, scores = sample.sizes[own], sample.scores[own].astype(np.float64)
            # A disclaimer that the model took for the story leaves the real one with low scores.
            body = np.bincount(places, sizes * scores) / scores.max(initial=0.1)
            pages[present] += 1
            totals[0, present] += body / np.bincount(places, sizes)
            totals[1, present] += body / max(body.sum(), 1)
            totals[2, present] += sample.is_article
        score, share, articles = totals / np.maximum(pages, 1)
        main = (score >= 0.5) & (share >= 0.5) & (articles >= 0.5) & (pages >= min(2, len(self.samples) // 2))
        paths, scores = np.concatenate(self.paths), np.concatenate([sample.scores for sample in self.samples])
        any_text = np.bincount(paths, scores) / np.bincount(paths)
        return pages.tolist(), np.where(pages, score, any_text).round(2).tolist(), main.tolist()
