"""Rebuild the learned model's weights from the train-* files of a corpus folder.

    python -m training.model CORPUS [--folds DIR]

For each fold, teachers and a student are trained on the other folds. The student that ships learns from all of the
teachers on all pages, and its confidence is calibrated on what the folds' students make of sites they have not seen.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np
import torch

from benchmarks.corpus import FOLDS, fold_of, load
from benchmarks.scoring import page_f1
from training.distil import STUDENT, TEACHER, Arrays, relabel, teach
from training.examples import Source, prepare
from training.fit import Recipe, fit
from unhusk.page.walk import read
from unhusk.select import auto
from unhusk.select.model.graph import graph_of
from unhusk.select.model.scorer import WEIGHTS, Scorer
from unhusk.select.wording import Wording

_sources: list[Source] = []  # forked workers inherit it


def _outside(fold: int | None) -> list[Source]:
    return [source for source in _sources if fold_of(source.record) != fold]


def _teach(fold: int, recipe: Recipe) -> list[Arrays]:
    return teach(_outside(fold), replace(recipe, seed=recipe.seed * FOLDS + fold))


def _learn(fold: int | None, teachers: list[Arrays], recipe: Recipe) -> Arrays:
    return fit(relabel(_outside(fold), teachers), recipe)


def calibrate(models: list[Arrays], sources: list[Source]) -> np.ndarray:
    """Regress each page's F1 on its evidence, both from the model that did not see its site."""
    scorers, rows, f1s = [Scorer(arrays) for arrays in models], [], []
    for source in sources:
        if "text" in source.record and source.examples:
            page = read(source.record["html"])
            wording = Wording(page)
            scores, kinds = scorers[fold_of(source.record)](graph_of(page, wording))
            keep = auto.decide(page, wording, scores, "balance")
            rows.append(auto.evidence(wording, scores, keep, kinds))
            kept = [page.text(block) for block in np.flatnonzero(keep) if block != wording.headline]
            f1s.append(page_f1("\n".join(kept), source.record))
    evidence, target = torch.tensor(np.array(rows)), torch.tensor(f1s)
    weights = torch.zeros(evidence.shape[1], dtype=evidence.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        value = torch.nn.functional.binary_cross_entropy_with_logits(evidence @ weights, target)
        value = value + 1e-4 * weights.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach().numpy()


def save(path: Path, arrays: Arrays) -> None:
    np.savez(
        path, **{name: array if name == "vocabulary" else array.astype(np.float16) for name, array in arrays.items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, default=Path("build/folds"), help="where the folds' weights go")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--epochs", type=int, help="train every network this long, for a quick trial")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=os.process_cpu_count())
    args = parser.parse_args()
    teacher, student = (replace(r, seed=args.seed, epochs=args.epochs or r.epochs) for r in (TEACHER, STUDENT))
    _sources.extend(prepare(list(load(args.corpus, "train-*")), args.seed))
    with ProcessPoolExecutor(args.workers, multiprocessing.get_context("fork")) as pool:
        panels = list(pool.map(_teach, range(FOLDS), repeat(teacher)))
        everyone = [arrays for panel in panels for arrays in panel]
        final, *models = pool.map(_learn, [None, *range(FOLDS)], [everyone, *panels], repeat(student))
    confidence = {"confidence": calibrate(models, _sources)}
    args.folds.mkdir(parents=True, exist_ok=True)
    for fold, arrays in enumerate(models):
        save(args.folds / f"{fold}.npz", arrays | confidence)
    save(args.output, final | confidence)


if __name__ == "__main__":
    main()
