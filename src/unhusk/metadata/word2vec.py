"""Read word2vec's two file formats.

Both start with a line `count size`. In the text format each further line is a word and `size` numbers. In the binary
one each entry is a word, a space and `size` little-endian 32-bit floats, with or without a line break after them.
"""

import gzip
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unhusk.errors import UnhuskError
from unhusk.page.words import scan_texts

MOST_WORDS = 500_000
"""Files list the commonest words first, and the rest are not read."""
LARGEST_SIZE = 4096

type Entries = Iterator[tuple[bytes, NDArray[np.float32]]]

_TEXT_ENTRY = re.compile(rb"\s*+\S++[ \t]++[-+.,\deE \t]{3,}+(?:[\r\n]|\Z)")


def read_word2vec(path: Path) -> tuple[NDArray[np.intc], NDArray[np.float32]]:
    """The hashes of a file's words, and their vectors. Phrases are left out, and so are later spellings of a word."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            words, vectors = _read(BufferedReader(file, 1 << 16))
    except (ValueError, EOFError, zlib.error) as error:
        raise UnhuskError(f"{path} is not a word2vec file: {error}") from error
    scanned = scan_texts(words, segmented=True)
    single = np.flatnonzero(np.diff(scanned.offsets) == 1)
    rows = single[np.sort(np.unique(scanned.hashes[scanned.offsets[single]], return_index=True)[1])]
    if not len(rows):
        raise UnhuskError(f"{path} holds no vector for a single word")
    return scanned.hashes[scanned.offsets[rows]], np.stack([vectors[row] for row in rows])


def _read(file: BufferedReader) -> tuple[list[str], list[NDArray[np.float32]]]:
    header = file.readline(100).removeprefix(BOM_UTF8).split()
    if len(header) != 2 or not all(map(bytes.isdigit, header)):
        raise ValueError("its first line must give the number of words and the size of a vector, in UTF-8")
    count, size = min(int(header[0]), MOST_WORDS), int(header[1])
    if not 1 < size <= LARGEST_SIZE:
        raise ValueError(f"a vector's size must be from 2 to {LARGEST_SIZE}, not {size}")
    entries = _text_entries(file, size) if _TEXT_ENTRY.match(file.peek()) else _binary_entries(file, size)
    words, vectors = [], []
    for word, vector in islice(entries, count):
        words.append(word.decode(errors="replace"))  # word2vec itself cuts long words in mid-character
        vectors.append(vector)
        if not np.abs(vector).max() < 1e15:
            raise ValueError(f"the vector for {words[-1]!r} holds a number that is too large, or not a number")
    if len(words) < count:
        raise ValueError(f"it ends after {len(words)} of its {int(header[0])} words")
    return words, vectors


def _text_entries(file: BufferedReader, size: int) -> Entries:
    for number, line in enumerate(file, 2):
        if fields := line.split():
            try:
                vector = np.array(fields[1:], np.float32)
            except ValueError:
                vector = None
            if vector is None or len(vector) != size:
                raise ValueError(f"line {number} must hold a word and {size} numbers such as -0.25")
            yield fields[0], vector


def _binary_entries(file: BufferedReader, size: int) -> Entries:
    while True:
        word = bytearray()
        while (letter := file.read(1)) not in b" ":
            word += letter
        if len(data := file.read(4 * size)) < 4 * size:
            return
        yield bytes(word.strip()), np.frombuffer(data, "<f4")
