"""Each block's words as hashes, and counts of its kinds of character, from one pass over the text."""

from enum import IntEnum

import cython
import numpy as np
from numpy.typing import NDArray


class Count(IntEnum):
    """The columns of `Words.counts`. Those from WIDE to LOWER count one kind of character."""

    WORDS = 0
    """As the accuracy figures count them: a Han or kana character is one word."""
    WIDE = 1
    UPPER = 2
    DIGITS = 3
    COMMAS = 4
    STOPS = 5
    COLONS = 6
    QUOTES = 7
    BRACKETS = 8
    SEPARATORS = 9
    MONEY = 10
    SYMBOLS = 11
    LOWER = 12
    FIRST = 13
    """The kind of the block's first character, as its column."""
    LAST = 14


WORDS = cython.declare(cython.int, Count.WORDS)
WIDE = cython.declare(cython.int, Count.WIDE)
UPPER = cython.declare(cython.int, Count.UPPER)
DIGITS = cython.declare(cython.int, Count.DIGITS)
LOWER = cython.declare(cython.int, Count.LOWER)
FIRST = cython.declare(cython.int, Count.FIRST)
LAST = cython.declare(cython.int, Count.LAST)
SPACE = cython.declare(cython.int, Count.WORDS)
"""White space has no column. It is counted in this one, which is written afterwards."""
IN_WORD = cython.declare(cython.int, 1 << Count.LOWER | 1 << Count.UPPER | 1 << Count.DIGITS)
COLUMNS = len(Count)

_PUNCTUATION = {
    **dict.fromkeys(",;，、；،", Count.COMMAS),
    **dict.fromkeys(".!?。！？؟।", Count.STOPS),
    **dict.fromkeys(":：", Count.COLONS),
    **dict.fromkeys("\"'“”„‘’«「」『』《》", Count.QUOTES),
    **dict.fromkeys("()[]{}（）【】", Count.BRACKETS),
    **dict.fromkeys("|/>»›·•-–—_｜→…", Count.SEPARATORS),
    **dict.fromkeys("$€£¥￥₹%", Count.MONEY),
}


@cython.cfunc
def _kind(letter: cython.Py_UCS4) -> cython.int:
    if letter.isupper():
        return UPPER
    if letter.isalpha() or 0x300 <= ord(letter) < 0x370 or 0x900 <= ord(letter) < 0x964:  # with combining marks
        return LOWER
    if letter.isdigit():
        return DIGITS
    if letter.isspace():
        return SPACE
    kind: cython.int = _PUNCTUATION.get(letter, Count.SYMBOLS)
    return kind


# Latin, Greek and Cyrillic letters are looked up in these tables; the rest are asked one by one.
TABLED = cython.declare(cython.uint, 0x500)
KINDS = cython.declare(cython.int[::1], np.array([_kind(chr(code)) for code in range(TABLED)], np.intc))
FOLDED = cython.declare(cython.int[::1], np.array([ord(chr(code).lower()[0]) for code in range(TABLED)], np.intc))


class Words:
    """Block `b` has the words `hashes[offsets[b]:offsets[b + 1]]`: case-folded, without punctuation, all positive."""

    __slots__ = ("counts", "hashes", "offsets")

    def __init__(self, hashes: NDArray[np.intc], offsets: NDArray[np.intc], counts: NDArray[np.intc]) -> None:
        self.hashes, self.offsets, self.counts = hashes, offsets, counts


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(state: cython.longlong, code: cython.longlong) -> cython.longlong:
    """One step of FNV-1a, cut to 31 bits so that C and Python integers agree."""
    return ((state ^ code) * 16777619) & 0x7FFFFFFF


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _finish(state: cython.longlong) -> cython.longlong:
    """Stir the high bits into the low ones, which index tables."""
    return (state ^ (state >> 15)) or 1


SEED = cython.declare(cython.longlong, 0x011C9DC5)


@cython.boundscheck(False)
@cython.wraparound(False)
def scan(runs: list[str], starts: list[int], stops: list[int], segmented: cython.bint = False) -> Words:
    """Read the blocks `runs[starts[b]:stops[b]]`.

    Each pair of adjacent Han or kana characters counts as a word, unless the text is `segmented` by spaces already.
    """
    blocks: cython.Py_ssize_t = len(starts)
    capacity: cython.Py_ssize_t = 1
    text: str
    for text in runs:
        capacity += len(text)
    words = Words(np.empty(capacity, np.intc), np.zeros(blocks + 1, np.intc), np.zeros((blocks, COLUMNS), np.intc))
    hashes: cython.int[::1] = words.hashes
    offsets: cython.int[::1] = words.offsets
    counts: cython.int[:, ::1] = words.counts
    kinds: cython.int[::1] = KINDS
    folded: cython.int[::1] = FOLDED

    total: cython.Py_ssize_t = 0
    block: cython.Py_ssize_t
    run: cython.Py_ssize_t
    letter: cython.Py_UCS4
    code: cython.uint
    kind: cython.int
    in_words: cython.int = IN_WORD | segmented << WIDE
    seed: cython.longlong = SEED
    for block in range(blocks):
        first: cython.int = 0
        last: cython.int = 0
        count: cython.Py_ssize_t = -total
        for run in range(cython.cast(cython.Py_ssize_t, starts[block]), cython.cast(cython.Py_ssize_t, stops[block])):
            state: cython.longlong = seed
            in_word: cython.int = 0
            wide: cython.uint = 0
            text = runs[run]
            for letter in text:
                code = ord(letter)
                if code < TABLED:
                    kind, code = cython.cast(cython.int, kinds[code]), cython.cast(cython.uint, folded[code])
                elif 0x3040 <= code <= 0x30FF or 0x3400 <= code <= 0x9FFF:
                    kind = WIDE
                else:
                    kind = _kind(letter)
                # No processor can guess where a word ends, so nothing here branches on it.
                goes_on: cython.int = in_words >> kind & 1
                hashes[total] = state
                total += in_word > goes_on
                state = seed ^ (seed ^ _mix(state, code)) & -goes_on
                in_word = goes_on
                if kind == WIDE and not segmented:
                    count += not wide
                    hashes[total] = _mix(_mix(seed, wide), code)
                    total += wide != 0
                    wide = code
                else:
                    wide = 0
                counts[block, kind] += 1
                first = first or kind
                last = kind | last & -(kind == 0)
            hashes[total] = state
            total += in_word
        counts[block, WORDS], counts[block, FIRST], counts[block, LAST] = count + total, first, last
        offsets[block + 1] = total
    for run in range(total):
        hashes[run] = _finish(cython.cast(cython.longlong, hashes[run]))
    words.hashes = words.hashes[:total]
    return words


def scan_texts(texts: list[str], segmented: bool = False) -> Words:
    """Read each string as a block."""
    words: Words = scan(texts, list(range(len(texts))), list(range(1, len(texts) + 1)), segmented)
    return words
