"""What a page's own styles hide: inline declarations, and `<style>` rules whose selector is one class or id."""

import re

import cython

from unhusk.page.roles import BLOCK, HIDDEN

_SIMPLE = re.compile(r"\s*+[a-z0-9]*+([.#][\w-]++)\s*+")
_NAME = re.compile(r"[.#][\w-]+")


def inline_flags(style: str) -> int:
    """The flags that a `style` attribute sets. Its last `display` declaration wins."""
    flags, style = 0, style.lower()
    if "display" not in style and "visibility" not in style:
        return flags
    for declaration in style.split(";"):
        name, _, value = declaration.partition(":")
        name, value = name.strip(), value.lstrip()
        if name == "visibility" and value.startswith(("hidden", "collapse")):
            return HIDDEN
        if name == "display":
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
    start: cython.Py_ssize_t = 0  # of the current selector or declaration
    selector: cython.Py_ssize_t = 0
    brace: cython.Py_ssize_t = 0  # that ends the selector, or 0 once the rule has been dealt with
    at: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t = len(sheet)
    while at < end:
        letter: cython.Py_UCS4 = sheet[at]
        at += 1
        if letter == "{":
            depth += 1
            selector, brace, start = start, at - 1, at
        elif letter == "}":
            depth, brace, start = max(depth - 1, 0), 0, at
        elif letter == ";":
            start = at
        elif letter == "*" and at > 1 and sheet[at - 2] == "/":
            at = sheet.find("*/", at)
            start = at = end if at < 0 else at + 2
        elif letter == ":" and brace and at > 3 and sheet[at - 2] in "y " and sheet[at - 3] in "aty":
            name = sheet[start : at - 1].strip() if at - start < 40 else ""
            if name in ("display", "visibility"):
                if not sheet[at : at + 10].lstrip().startswith(("none", "hidden")):
                    showing.append(sheet[selector:brace])
                elif depth == 1:  # deeper rules are conditional: @media, @supports
                    hidden.update(
                        [match[1] for match in map(_SIMPLE.fullmatch, sheet[selector:brace].split(",")) if match]
                    )
                brace = 0
