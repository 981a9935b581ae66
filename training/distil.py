"""Train slow, strong teachers, and then the small network that ships, on what they make of each page.

The teachers smooth over the labels' noise, and supply labels where there are none: on most of a snippet page, and on
pages whose labelled text aligns badly.
"""

from dataclasses import replace

import numpy as np

from training.examples import Example, Source
from training.fit import Recipe, fit
from unhusk.select.model.scorer import Scorer

type Arrays = dict[str, np.ndarray]

TEACHER = Recipe(width=64, rounds=3, epochs=9, rate=6e-3, f1_weight=2)
TEACHERS = 2
"""For each fold."""
STUDENT = Recipe(width=32, rounds=2, epochs=22, rate=8e-3, f1_weight=1)
TRUST = 0.7
"""The teachers' part in a known label."""


def teach(sources: list[Source], recipe: Recipe) -> list[Arrays]:
    return [fit(sources, replace(recipe, seed=recipe.seed * TEACHERS + index)) for index in range(TEACHERS)]


def relabel(sources: list[Source], teachers: list[Arrays]) -> list[Source]:
    """The sources with their labels moved toward the teachers' mean. An altered copy is shown to at most three."""
    scorers = [Scorer(arrays) for arrays in teachers]

    def blended(source: Source, index: int, example: Example) -> Example:
        if example.exact:
            return example
        panel = scorers[index % (step := max(len(scorers) // 3, 1)) :: step][:3] if index else scorers
        opinion = np.mean([scorer(example.graph)[0] for scorer in panel], axis=0)
        # A snippet is a reliable label, and one from a text that aligns badly is none.
        trust = 0 if not example.whole else TRUST if source.usable else 1
        labels = np.where(np.isnan(example.labels), opinion, trust * opinion + (1 - trust) * example.labels)
        return Example(example.graph, labels.astype(np.float32), True)

    return [
        replace(source, examples=[blended(source, *pair) for pair in enumerate(source.examples)], usable=True)
        for source in sources
        if source.examples
    ]
