"""Find the formulas that an author typed as TeX for a script to typeset."""

import re

from unhusk.page.maths import delimit

_ENVIRONMENTS = r"(?:equation|align(?:at)?|aligned|gather|multline|eqnarray|cases|[pbv]?matrix)\*?"
# No body may hold its own opening, so a search that fails stops at the next one and the work stays linear.
_FORMULA = re.compile(
    r"\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\\[(?P<display>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|(?<!\$)\$\$(?!\$)(?P<dollars>(?:[^$]|\$(?!\$))++)\$\$(?!\$)"
    rf"|(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}(?s:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+\\end\{{(?P=name)\}})"
    # Pandoc's rule, which spares prices: no space inside either dollar sign, and no digit after the second.
    r"|(?<![A-Za-z0-9$])\$(?![\s$])(?P<dollar>(?:[^$\\\n]|\\.)++)(?<!\s)\$(?![A-Za-z0-9$])"
    r"|\\[\\$]"
)
_TEX = re.compile(r"\\[A-Za-z]|[_^=<>{]")
_NOT_MATHS = re.compile(r"[^\W\d_]{5}| [a-z]{2,4} |\.\*|\]\*|[\u3400-\u9fff]")


def split_formulas(text: str) -> list[str]:
    """Text and formulas in turn, starting with text. Each formula is between `$` or `$$`."""
    parts: list[str] = []
    done = 0
    for match in _FORMULA.finditer(text):
        if (kind := match.lastgroup) is None:
            continue
        tex = match[kind]
        # Regular expressions, escaped citations and price bands use the same delimiters.
        if not _TEX.search(tex) and (_NOT_MATHS.search(tex) or (kind != "inline" and not re.search("[A-Za-z]", tex))):
            continue
        if formula := delimit(tex, kind not in ("inline", "dollar")):
            parts += text[done : match.start()], formula
            done = match.end()
    return [*parts, text[done:]]
