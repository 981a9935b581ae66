"""What a page's own styles hide: inline declarations, and `<style>` rules whose selector is one class or id."""

import re

import cython

from unhusk.page.roles import BLOCK, HIDDEN

_INLINE = re.compile(
    r"(?<![\w-])(?:(?P<none>display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))|display\s*:\s*(?:block|flex|grid))",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_SIMPLE = re.compile(r"\s*+[a-z0-9]*+([.#][\w-]++)\s*+")
_NAME = re.compile(r"[.#][\w-]+")


def inline_flags(style: str) -> int:
    """The flags that a `style` attribute sets. Its last `display` declaration wins."""
    flags = 0
    for match in _INLINE.finditer(style):
        if match[0][0] in "vV":
            return HIDDEN
        flags = HIDDEN if match["none"] else BLOCK
    return flags


class Styles:
    """The classes and ids that a page's style sheets hide."""

    def __init__(self, sheets: list[str]) -> None:
        hidden: set[str] = set()
        self._showing: list[str] = []
        self._shown: set[str] | None = None
        for sheet in sheets:
            if "/*" in sheet:
                sheet = _COMMENT.sub("", sheet)
            _scan(sheet, "display", hidden, self._showing)
            _scan(sheet, "visibility", hidden, self._showing)
        self.classes = {name[1:] for name in hidden if name[0] == "."}
        self.ids = {name[1:] for name in hidden if name[0] == "#"}

    def stays_hidden(self, name: str) -> bool:
        """Whether no rule shows `.class` or `#id` again, in another state or at another width."""
        if self._shown is None:
            self._shown = set(_NAME.findall(" ".join(self._showing)))
        return name not in self._shown


@cython.cfunc
def _scan(sheet: str, name: str, hidden: set[str], showing: list[str]) -> None:
    """Sort the selectors of the rules that set the property `name`. Every stretch of the sheet is read a few times."""
    done: cython.Py_ssize_t = 0
    counted: cython.Py_ssize_t = 0
    depth: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    brace: cython.Py_ssize_t
    start: cython.Py_ssize_t
    while (at := sheet.find(name, done)) >= 0:
        brace = sheet.rfind("{", done, at)
        if brace < 0:
            done = at + 1
            continue
        if sheet[at - 1] not in "{; \t\r\n":  # font-display, or a class name
            done = at + 1
            continue
        start = max(sheet.rfind("}", done, brace), sheet.rfind(";", done, brace), done - 1) + 1
        done = at + len(name)
        if not sheet[done : done + 12].lstrip(": ").startswith(("none", "hidden")):
            showing.append(sheet[start:brace])
            continue
        depth += sheet.count("{", counted, brace) - sheet.count("}", counted, brace)
        counted = brace
        if depth <= 0:  # deeper rules are conditional: @media, @supports
            for selector in sheet[start:brace].split(","):
                if simple := _SIMPLE.fullmatch(selector):
                    hidden.add(simple[1])
