"""Fit the weights that choose the title, the authors and the date: `python -m training.metadata CORPUS`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from benchmarks.corpus import Labelled, load
from benchmarks.scoring import words
from unhusk.metadata.authors import author_mentions
from unhusk.metadata.clues import Clues
from unhusk.metadata.published import date_mentions
from unhusk.metadata.ranking import FLOOR, WEIGHTS, Mention
from unhusk.metadata.site import Site
from unhusk.metadata.titles import title_mentions
from unhusk.metadata.vectors import load_vectors
from unhusk.options import Options
from unhusk.page.walk import read
from unhusk.select.body import find_body

FIELDS = ("title", "author", "date")
FLOORS = {"title": -30.0, "author": -0.7, "date": -0.7}
PENALTY = 6.0
NONE_SHARES = {"title": 0.1, "author": 0.5, "date": 0.15}
"""The weight of a page where no mention is right. Many such pages have a faulty label."""
FEWEST_PAGES = 3
EXHAUSTIVE_SETS = ("wcxb",)
"""Sets whose labellers looked for every field, so that a page without a label probably has no value."""


@dataclass
class Example:
    """A page's labels and its mentions of each field."""

    labels: Labelled
    mentions: dict[str, list[Mention[Any]]]

    def is_right(self, field: str, value: object) -> bool:
        """Whether a value has exactly the label's words."""
        text = " ".join(value) if isinstance(value, tuple) else str(value)
        return field in self.labels and sorted(words(text)) == sorted(words(self.labels[field]))

    def is_blank(self, field: str) -> bool:
        """Whether the labellers found no value."""
        return field not in self.labels and self.labels["set"] in EXHAUSTIVE_SETS


def examples_of(pages: Iterable[Labelled]) -> list[Example]:
    """Find the mentions, as extraction does."""
    examples = []
    for labelled in pages:
        page = read(labelled.pop("html"), labelled["url"])
        clues = Clues(page, find_body(page, "auto", Options()))
        site = Site(clues)
        found = (
            title_mentions(clues, site, load_vectors(None)),
            author_mentions(clues, site),
            date_mentions(clues, site.host),
        )
        examples.append(Example(labelled, dict(zip(FIELDS, found, strict=True))))
    return examples


def fit(examples: list[Example], field: str) -> dict[str, float]:
    """Maximise the likelihood of the right mentions, or of "none of them", whose odds are 1, where none is right."""
    examples = [one for one in examples if one.mentions[field] and (field in one.labels or one.is_blank(field))]
    mentions = [mention for one in examples for mention in one.mentions[field]]
    pages = np.repeat(np.arange(len(examples)), [len(one.mentions[field]) for one in examples])
    right = np.array([one.is_right(field, mention.value) for one in examples for mention in one.mentions[field]])
    rows = [{**Counter(mention.features), **dict(mention.measures)} for mention in mentions]
    seen = Counter(name for _, name in {(page, name) for page, row in zip(pages, rows, strict=True) for name in row})
    columns = sorted(name for name in seen if seen[name] >= FEWEST_PAGES)
    matrix = sparse.csr_array(np.array([[row.get(name, 0) for name in columns] for row in rows], float))
    unanswered = np.bincount(pages, right) == 0
    shares = np.where(unanswered, NONE_SHARES[field], 1.0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp((matrix @ weights).clip(-50, 50))
        total, wanted = np.bincount(pages, odds) + 1, np.bincount(pages, odds * right) + unanswered
        slopes = shares[pages] * odds * (1 / total[pages] - right / wanted[pages])
        value = shares @ np.log(total / wanted) + PENALTY * weights @ weights / 2
        return value, matrix.T @ slopes + PENALTY * weights

    weights = optimize.minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {FLOOR: FLOORS[field], **dict(zip(columns, weights.round(2).tolist(), strict=True))}


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights that choose the title, the authors and the date.")
    parser.add_argument("corpus", type=Path, help="a folder of train-*.jsonl.zst")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    examples = examples_of(load(arguments.corpus, "train-*"))
    weights = {field: fit(examples, field) for field in FIELDS}
    arguments.output.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
