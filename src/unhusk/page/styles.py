"""What a page's own styles hide: inline declarations, and `<style>` rules whose selector is one class or id."""

import re

import cython

from unhusk.page.roles import BLOCK, HIDDEN

_SIMPLE = re.compile(r"\s*+[a-z0-9]*+([.#][\w-]++)\s*+")
_NAME = re.compile(r"[.#][\w-]+")


def inline_flags(style: str) -> int:
    """The flags that a `style` attribute sets. Its last `display` declaration wins."""
    if "y" not in style and "Y" not in style:
        return 0
    flags, style = 0, style.lower()
    if "display" not in style and "visibility" not in style:
        return flags
    declaration: str
    for declaration in style.split(";"):
        colon: cython.Py_ssize_t = declaration.find(":")
        name: str = declaration[:colon].strip()
        if name == "visibility" and declaration[colon + 1 :].lstrip().startswith(("hidden", "collapse")):
            return HIDDEN
        if name == "display":
            value: str = declaration[colon + 1 :].lstrip()
            flags = HIDDEN if value.startswith("none") else BLOCK if value.startswith(("block", "flex", "grid")) else 0
    return flags


class Styles:
    """The classes and ids that a page's style sheets hide."""

    def __init__(self, sheets: list[str]) -> None:
        hidden: set[str] = set()
        self._showing: list[str] = []
        self._shown: set[str] | None = None
        for sheet in sheets:
            _scan(sheet, hidden, self._showing)
        self.classes = {name[1:] for name in hidden if name[0] == "."}
        self.ids = {name[1:] for name in hidden if name[0] == "#"}

    def stays_hidden(self, name: str) -> bool:
        """Whether no rule shows `.class` or `#id` again, in another state or at another width."""
        if self._shown is None:
            self._shown = set(_NAME.findall(" ".join(self._showing)))
        return name not in self._shown


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _scan(sheet: str, hidden: set[str], showing: list[str]) -> None:
    """Sort the selectors of the rules that set `display` or `visibility` by whether they hide or show."""
    depth: cython.int = 0
    start: cython.Py_ssize_t = 0  # after the last brace or comment
    selector: cython.Py_ssize_t = 0
    brace: cython.Py_ssize_t = 0  # that ends the selector, or 0 once the rule has been dealt with
    value: cython.Py_ssize_t
    end: cython.Py_ssize_t = len(sheet)
    at: cython.Py_ssize_t = _next_stop(sheet, 0, end)
    while at < end:
        letter: cython.Py_UCS4 = sheet[at]
        at += 1
        if letter == "{":
            depth += 1
            selector, brace, start = start, at - 1, at
        elif letter == "}":
            depth, brace, start = max(depth - 1, 0), 0, at
        elif letter == "*" and at > 1 and sheet[at - 2] == "/":
            at = sheet.find("*/", at)
            start = at = end if at < 0 else at + 2
        elif letter == "y" and brace and sheet[at - 2] in "at" and (value := _value(sheet, start, at)):
            selectors: str = sheet[max(selector, sheet.rfind(";", selector, brace) + 1) : brace]
            if not sheet.startswith(("none", "hidden"), value):
                showing.append(selectors)
            elif depth == 1:  # deeper rules are conditional: @media, @supports
                hidden.update([match[1] for match in map(_SIMPLE.fullmatch, selectors.split(",")) if match])
            brace = 0
        at = _next_stop(sheet, at, end)


@cython.cfunc
@cython.inline
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.exceptval(check=False)
def _next_stop(sheet: str, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The next brace, star or "y", the letter in which both properties end. A stop at some others does no harm."""
    while at < end and ord(sheet[at]) < 121 and sheet[at] != "*":
        at += 1
    return at


@cython.cfunc
def _value(sheet: str, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Where the value begins, if the name of one of the two properties ends before `at`. Otherwise 0."""
    name: str = "display" if sheet[at - 2] == "a" else "visibility"
    first: cython.Py_ssize_t = at - len(name)
    if not sheet.endswith(name, start, at) or (first > start and sheet[first - 1] not in "; \t\n"):
        return 0
    colon: cython.bint = False
    while at < len(sheet) and (sheet[at] in " \t\n" or (sheet[at] == ":" and not colon)):
        colon |= sheet[at] == ":"
        at += 1
    return at if colon else 0
