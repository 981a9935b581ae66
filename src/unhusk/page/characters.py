"""Passes over a string that no method of `str` makes."""

import cython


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
