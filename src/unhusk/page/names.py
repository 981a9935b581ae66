"""What a `class` or `id` attribute tells the walk."""

from typing import Any

import cython

from unhusk.page import roles
from unhusk.page.styles import Styles

MENU = cython.declare(cython.int, roles.MENU)
HIDDEN = cython.declare(cython.int, roles.HIDDEN)
NAV = cython.declare(cython.int, 0x6E << 14 | 0x61 << 7 | 0x76)
MENU_WORD = cython.declare(cython.int, 0x6D << 21 | 0x65 << 14 | 0x6E << 7 | 0x75)
OTER = cython.declare(cython.int, 0x6F << 21 | 0x74 << 14 | 0x65 << 7 | 0x72)
SLOTS = cython.declare(cython.int, 1 << 12)


@cython.cfunc
def _is_menu_name(name: str) -> cython.bint:
    """Whether a `class` or `id` has "nav", "menu" or the end of "footer" in it, in any case."""
    window: cython.int = 0  # the last four letters, seven bits each
    letter: cython.Py_UCS4
    for letter in name:
        code: cython.int = ord(letter)
        window = (window & 0x1FFFFF) << 7 | code & 0x7F | 32
        if window & 0x1FFFFF == NAV or window in (MENU_WORD, OTER):
            return True
    return False


@cython.cfunc
def _sift(value: str, sieve: bytearray, mark: cython.bint) -> cython.bint:
    """Whether any word of `value` has its slot set in `sieve`; with `mark`, set them all instead."""
    slot: cython.int = 0
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t = len(value)
    for at in range(end + 1):
        code: cython.int = ord(value[at]) if at < end else 32
        if code > 32:
            slot = (slot * 31 + code) & (SLOTS - 1)
        elif mark:
            sieve[slot], slot = 1, 0
        elif sieve[slot]:
            return True
        else:
            slot = 0
    return False


_KNOWN = bytearray(SLOTS)
_sift(" ".join([*roles.CLASSES, *roles.HIDING]), _KNOWN, True)


@cython.final
@cython.cclass
class ClassReader:
    """Gives the flags of one page's `class` attributes. A sieve spares it from splitting most of them into words."""

    styles: Any
    sieve: bytearray

    def __init__(self, styles: Styles) -> None:
        self.styles, self.sieve = styles, bytearray(_KNOWN)
        if styles.classes:
            _sift(" ".join(styles.classes), self.sieve, True)

    def flags(self, value: str) -> int:
        """See `roles`."""
        flags: cython.int = MENU if _is_menu_name(value) else 0
        if _sift(value, self.sieve, False):
            for word in value.split():
                flags |= roles.CLASSES.get(word, 0)
                by_rule = word in self.styles.classes and self.styles.stays_hidden("." + word)
                if by_rule or (word in roles.HIDING and not roles.RESPONSIVE.search(value)):
                    flags |= HIDDEN
        return flags
