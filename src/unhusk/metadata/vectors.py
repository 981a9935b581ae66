"""Word vectors: the built-in table, or a user's file in word2vec's text or binary format."""

from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.errors import UnhuskError
from unhusk.metadata.cues import DATA
from unhusk.page.lookup import Table
from unhusk.page.words import scan_texts

BUILT_IN = DATA / "vectors.npy"


class Vectors:
    """A row of small integers for each word's hash. A row's length is its word's weight in a text's embedding."""

    def __init__(self, hashes: NDArray[np.intc], rows: NDArray[np.int8]) -> None:
        self.hashes, self.rows = hashes, rows
        self._table = Table(hashes, np.arange(1, len(hashes) + 1, dtype=np.intc))

    @cython.boundscheck(False)
    @cython.wraparound(False)
    def embed(self, hashes: NDArray[np.intc], offsets: NDArray[np.intc]) -> NDArray[np.float32]:
        """A unit vector for each text `hashes[offsets[t]:offsets[t + 1]]`; zeros if no word of it is known."""
        result = np.zeros((len(offsets) - 1, self.rows.shape[1]), np.float32)
        sums: cython.float[:, ::1] = result
        rows: cython.schar[:, ::1] = self.rows
        numbers: cython.int[::1] = self._table(hashes)
        edges: cython.int[::1] = offsets
        text: cython.Py_ssize_t
        word: cython.Py_ssize_t
        column: cython.Py_ssize_t
        for text in range(sums.shape[0]):
            for word in range(edges[text], edges[text + 1]):
                row: cython.Py_ssize_t = numbers[word] - 1
                if row >= 0:
                    for column in range(sums.shape[1]):
                        sums[text, column] += rows[row, column]
        result /= np.sqrt(np.vecdot(result, result))[:, None] + 1e-9
        return result

    def rarest(self, text: str) -> int:
        """The rank by frequency of a text's rarest word. A word that the table lacks ranks last."""
        ranks = self._table(scan_texts([text]).hashes).tolist()
        return len(self.hashes) + 1 if 0 in ranks else max(ranks, default=0)

    def save(self, path: Path) -> None:
        """Write the two arrays one after the other, each in NumPy's format."""
        with path.open("wb") as file:
            np.save(file, self.hashes)
            np.save(file, self.rows)


def weighted(hashes: NDArray[np.intc], vectors: NDArray[np.float32]) -> Vectors:
    """Prepare vectors that are listed commonest word first. `vectors` is overwritten.

    They are centred, and a common word is given less weight: the smooth inverse frequency of Arora et al. (2017), with
    frequencies from Zipf's law.
    """
    ranks = np.arange(1, len(hashes) + 1, dtype=np.float32)
    vectors -= vectors.mean(axis=0)
    vectors *= (ranks / (ranks + 100) / (np.sqrt(np.vecdot(vectors, vectors)) + 1e-9))[:, None]
    vectors *= 127 / (max(vectors.max(), -vectors.min()) + 1e-9)
    return Vectors(hashes, vectors.round(out=vectors).astype(np.int8))


def load_vectors(path: str | PathLike[str] | None) -> Vectors:
    """The table in a word2vec file, or the built-in one. A file is read again only when it has changed."""
    if path is None:
        return _built_in()
    try:
        status = Path(path).stat()
        return _from_file(Path(path).absolute(), status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise UnhuskError(f"cannot read the word vectors in {path}: {error.strerror or error}") from error


@cache
def _built_in() -> Vectors:
    with BUILT_IN.open("rb") as file:
        return Vectors(np.load(file), np.load(file))


@lru_cache(maxsize=4)
def _from_file(path: Path, _changed: int, _size: int) -> Vectors:
    from unhusk.metadata.word2vec import read_word2vec

    return weighted(*read_word2vec(path))
