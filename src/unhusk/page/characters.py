"""Passes over a string that no method of `str` makes."""

import cython

from unhusk.page.model import collapse


def fold(text: str) -> str:
    """`collapse`, which most text on a page turns out not to need."""
    letter: cython.Py_UCS4
    after_space: cython.bint = False
    text = text.strip()
    for letter in text:
        code: cython.uint = ord(letter)
        if 32 < code < 133:
            after_space = False
        elif code == 32 and not after_space:
            after_space = True
        elif letter.isspace():
            return collapse(text)
        else:
            after_space = False
    return text


def visible_size(text: str) -> int:
    """The number of characters above the space."""
    size: cython.Py_ssize_t = 0
    letter: cython.Py_UCS4
    for letter in text:
        size += ord(letter) > 32
    return size


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which no encoding can write."""
    if text.isascii():
        return text
    nearest: cython.ushort = 0xFFFF  # to the surrogates' range; in 16 bits, the compiler takes eight letters at a step
    letter: cython.Py_UCS4
    for letter in text:
        distance: cython.ushort = (ord(letter) ^ 0xD800) & 0xFFFF
        nearest = min(nearest, distance)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if nearest < 0x800 else text
