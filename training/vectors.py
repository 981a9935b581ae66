"""Train the built-in word vectors: `python -m training.vectors CORPUS`.

The vectors factorise the shifted pointwise mutual information of words that stand near each other, which is what
word2vec's skip-gram approximates (Levy and Goldberg, 2014). The table keeps a hash and a few bytes for each word that
several sites use, so it holds no text.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import svds

from benchmarks.corpus import load
from unhusk.metadata.vectors import BUILT_IN, weighted
from unhusk.page.walk import read
from unhusk.page.words import scan_texts

WORDS = 40_000
SIZE = 48
WINDOW = 8
FEWEST_SITES = 3
SEED = 0


def read_sites(folder: Path) -> list[NDArray[np.intc]]:
    """The words of each site, as hashes. A line that a site repeats counts once."""
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    for labelled in load(folder, "train-*"):
        page = read(labelled["html"])
        lines[labelled["site"]].update((page.text(block), None) for block in range(len(page)) if page.sizes[block] > 11)
    return [scan_texts(list(texts)).hashes.copy() for texts in lines.values()]


def vocabulary(sites: list[NDArray[np.intc]]) -> NDArray[np.intc]:
    """The commonest words that enough sites use, commonest first."""
    hashes, counts = np.unique(np.concatenate(sites), return_counts=True)
    _, users = np.unique(np.concatenate([np.unique(site) for site in sites]), return_counts=True)
    shared = users >= FEWEST_SITES
    return hashes[shared][np.argsort(-counts[shared], kind="stable")[:WORDS]]


def neighbours(sites: list[NDArray[np.intc]], hashes: NDArray[np.intc]) -> sparse.coo_array:
    """How often each two words stand within the window, nearer pairs counting more."""
    text = np.concatenate(sites)
    order = np.argsort(hashes).astype(np.intc)
    ids = order[np.searchsorted(hashes, text[np.isin(text, hashes)], sorter=order)]
    shape = (len(hashes), len(hashes))
    counts = sparse.csr_array(shape, dtype=np.float32)
    for gap in range(1, WINDOW + 1):
        weights = np.full(len(ids) - gap, 1 - (gap - 1) / WINDOW, np.float32)
        counts += sparse.csr_array((weights, (ids[:-gap], ids[gap:])), shape)
    return (counts + counts.T).tocoo()


def factorise(counts: sparse.coo_array) -> NDArray[np.float32]:
    """A vector for each row, from the positive part of the mutual information."""
    totals = counts.sum(axis=1)
    contexts = totals**0.75 / (totals**0.75).sum()
    information = np.log(counts.data / totals[counts.row] / contexts[counts.col] / 2)
    positive = information > 0
    matrix = sparse.csr_array((information[positive], (counts.row[positive], counts.col[positive])), counts.shape)
    left, values, _ = svds(matrix, SIZE, rng=SEED)
    return np.ascontiguousarray(left * np.sqrt(values), np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the built-in word vectors.")
    parser.add_argument("corpus", type=Path, help="a folder of train-*.jsonl.zst")
    parser.add_argument("--output", type=Path, default=BUILT_IN)
    arguments = parser.parse_args()
    sites = read_sites(arguments.corpus)
    hashes = vocabulary(sites)
    weighted(hashes, factorise(neighbours(sites, hashes))).save(arguments.output)
    print(f"{len(hashes):,} words from {sum(map(len, sites)):,} of text, in {arguments.output}")


if __name__ == "__main__":
    main()
