"""Search for the line-block method's defaults on the articles in a corpus folder's train-* files.

    python -m training.line_blocks CORPUS

For each L, and each reading of θ, it prints the best settings and their F1, as a mean over the sets.
"""

import argparse
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.corpus import load
from benchmarks.scoring import words
from training.labels import align
from unhusk.options import LineBlocks
from unhusk.page.walk import read
from unhusk.select import line_blocks
from unhusk.select.wording import Wording

BETAS = (0, 1e3, 3e3, 1e4, 3e4)
THRESHOLDS = 1000 * 1.3 ** np.arange(24)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    scores = defaultdict(lambda: defaultdict(list))
    for record in load(parser.parse_args().corpus, "train-*"):
        if record["kind"] != "article" or "text" not in record or len(page := read(record["html"])) < 4:
            continue
        wording, texts = Wording(page), [page.text(block) for block in range(len(page))]
        sizes = np.array([len(words(text)) * (block != wording.headline) for block, text in enumerate(texts)])
        body, wanted = np.nan_to_num(align(texts, record["text"])) * sizes, len(words(record["text"]))
        lengths = line_blocks.effective_lengths(page, wording)
        for lines in (1, 2, 3):
            plain, related = line_blocks.factors(page, wording, LineBlocks(lines=lines, theta=10, beta=1))
            plain *= line_blocks.distances(lengths, lines, 10) ** 2
            for reading, theta in product(("above", "below"), (10, 50)) if lines > 1 else [("either", 0)]:
                marks = lengths if reading != "below" else 2 * theta - 1 - lengths
                pull = plain / line_blocks.distances(marks, lines, theta) ** 2
                for beta in BETAS:
                    kept = line_blocks.strongest(pull + beta * related, lines, len(page)) > THRESHOLDS[:, None]
                    scores[lines, reading, theta, beta][record["set"]].append(
                        2 * (kept @ body) / (kept @ sizes + wanted + 1e-9)
                    )
    best = {}
    for (lines, reading, theta, beta), sets in scores.items():
        for at, threshold in enumerate(THRESHOLDS):
            f1 = fmean(fmean(row[at] for row in rows) for rows in sets.values())
            best[lines, reading] = max(best.get((lines, reading), ()), (f1, theta, beta, threshold))
    for (lines, reading), (f1, theta, beta, threshold) in best.items():
        print(f"L = {lines}, {reading} θ = {theta}, β = {beta:.0f}, threshold = {threshold:.0f}: F1 {f1:.3f}")


if __name__ == "__main__":
    main()
