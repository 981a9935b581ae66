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
    found: cython.int = 0
    letter: cython.Py_UCS4
    for letter in text:
        code: cython.uint = ord(letter)
        found |= code >> 11 == 0x1B
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if found else text
