"""Work out TeX from MathML, from MathJax's drawings of MathML, and from KaTeX's HTML."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from turbohtml import Element, Text

from unhusk.page.roles import name_set


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


_SYMBOLS = _commands(
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi "
    "ΩOmega ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg "
    "∞infty ∂partial ∇nabla ∑sum ∏prod ∫int ∬iint ∮oint ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ∪cup ∩cap "
    "∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow "
    "⇔Leftrightarrow ↦mapsto …ldots ⋯cdots ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ∠angle ⊥perp "
    "∥parallel ∣mid ℏhbar ℓell \\backslash {{ }} %% ## && $$ __"
) | {"−": "-", "∗": "*", "′": "'", "″": "''", "\xa0": " "}
_SYMBOLS |= dict.fromkeys("\u200b\u2061\u2062\u2063\u2064", "")
_SYMBOLS |= {letter: rf"\mathbb{{{name}}}" for letter, name in zip("ℂℕℚℝℤ", "CNQRZ", strict=True)}
_ACCENTS = _commands("^hat ˆhat ¯bar ‾overline ―overline ˉbar ~tilde ˜tilde ˙dot ¨ddot \u20d7vec ⏞overbrace")
_ACCENTS[r"\to"] = r"\vec"
_FUNCTIONS = name_set(
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln lg exp lim min max sup inf det dim gcd"
)
_TAKES_LIMITS = re.compile(r"\\(?:sum|prod|i+nt|oint|lim|min|max|sup|inf|cup|cap)")
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_ATOM = re.compile(r"\\[A-Za-z]+|.|[0-9.]+|\\[a-z]+\{[^{}]*\}|.*[)\]]")
_GLYPH = re.compile(r"(?:mjx-c)?([0-9A-F]{1,5})\b")
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts", "surd", "line", "defs")
_MATHML = name_set(
    "math mi mn mo mtext ms mspace mrow mstyle mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr "
    "mtd menclose mpadded mfenced texatom"
)

type _Combine = Callable[[Element, list[str]], list[str]]


def from_mathml(root: Element) -> str:
    """TeX for a `<math>`, or for MathJax's HTML or SVG, whose elements are named after the MathML that they draw."""
    return _fold(root, _mathml)


def from_katex(root: Element) -> str:
    """TeX for the HTML that KaTeX draws."""
    return _fold(root, _katex)


def _fold(root: Element, combine: _Combine) -> str:
    """Combine each element's children, innermost first. An element may pass several terms on to its parent."""
    stack: list[tuple[Element, Iterator[object], list[str]]] = [(root, iter(root), [])]
    while True:
        node, children, terms = stack[-1]
        child = next(children, None)
        if isinstance(child, Element):
            if len(stack) < 100:  # each level copies the text within
                stack.append((child, iter(child), []))
            else:
                terms.append(_symbols(child.text))
        elif isinstance(child, Text):
            if child.data.strip("\u200b \t\n"):
                terms.append(_symbols(child.data))
        elif child is None:
            stack.pop()
            if not stack:
                return _join(combine(node, terms))
            stack[-1][2].extend(combine(node, terms))


def _symbols(text: str) -> str:
    # Typesetters draw variables with Unicode's mathematical alphabets.
    letters = (unicodedata.normalize("NFKC", c) if c >= "\U0001d400" or c == "ℎ" else c for c in text)
    return _join([_SYMBOLS.get(letter, letter) for letter in letters])


def _join(terms: list[str]) -> str:
    out: list[str] = []
    for term in filter(None, terms):
        if out and term[0].isalnum() and _ENDS_IN_COMMAND.search(out[-1][-20:]):
            out.append(" ")
        out.append(term)
    return "".join(out)


def _script(sign: str, term: str) -> str:
    if not term or (sign == "^" and not term.strip("'")):
        return term
    return sign + (term if len(term) == 1 else f"{{{term}}}")


def _base(term: str) -> str:
    return term if _ATOM.fullmatch(term) else f"{{{term}}}"


def _word(text: str) -> str:
    return "\\" + text if text in _FUNCTIONS else text


def _matrix(rows: list[str]) -> str:
    return (
        rows[0] if len(rows) == 1 and " & " not in rows[0] else rf"\begin{{matrix}}{r' \\ '.join(rows)}\end{{matrix}}"
    )


def _mathml(node: Element, terms: list[str]) -> list[str]:
    drawn = node.attr("data-mml-node")
    is_html = node.tag.startswith("mjx-")
    name = (drawn or node.tag.removeprefix("mjx-")).lower()
    if name in _UNSEEN:
        return [] if name != "none" else [""]
    if not terms and name in ("c", "use", "path"):
        glyph = _GLYPH.match(node.attr("data-c") or node.attr("class") or "")
        letter = chr(int(glyph[1], 16)) if glyph else ""
        return [_symbols(letter)] if letter and letter.isprintable() else []
    if name not in _MATHML and (is_html or name in ("g", "svg", "rect", "text")):
        return terms  # a wrapper that only positions its children
    if name in ("msubsup", "munderover") and len(terms) == 3 and (is_html or (drawn and name == "msubsup")):
        terms = [terms[0], terms[2], terms[1]] if name == "msubsup" else [terms[1], terms[2], terms[0]]
    elif name in ("mover", "mroot") and is_html:
        terms.reverse()
    elif name in ("msqrt", "mroot") and drawn:
        terms = [term for term in terms if term != "√"]
    text = _join(terms)
    match name, terms:
        case "mi" | "mo" | "mn", _:
            text = text.strip()
            if font := _FONTS.get(node.attr("mathvariant") or ""):
                return [rf"\{font}{{{text}}}"]
            is_name = len(text) > 1 and text.isalpha() and text not in _FUNCTIONS
            return [rf"\mathrm{{{text}}}" if is_name else _word(text)]
        case "mtext" | "ms", _:
            return [rf"\text{{{text}}}" if text.strip() else " "]
        case "mspace", _:
            return [" "]
        case "mfrac", [above, below]:
            is_stack = re.fullmatch(r"0[a-z]*", node.attr("linethickness") or "")
            return [rf"{{{above} \atop {below}}}" if is_stack else rf"\frac{{{above}}}{{{below}}}"]
        case "msqrt", _:
            return [rf"\sqrt{{{text}}}"]
        case "mroot", [base, index]:
            return [rf"\sqrt[{index}]{{{base}}}"]
        case "mover", [base, accent] if accent in _ACCENTS:
            return [f"{_ACCENTS[accent]}{{{base}}}"]
        case "mover" | "munder", [base, mark] if not _TAKES_LIMITS.fullmatch(base):
            return [rf"\{name[1:]}set{{{mark}}}{{{base}}}"]
        case "msub" | "munder", [base, below]:
            return [_base(base) + _script("_", below)]
        case "msup" | "mover", [base, above]:
            return [_base(base) + _script("^", above)]
        case "msubsup" | "munderover", [base, below, above]:
            return [_base(base) + _script("_", below) + _script("^", above)]
        case "mfenced", _:
            ends = [_symbols(end) for end in (node.attr("open", "(") or "", node.attr("close", ")") or "")]
            return [_join([ends[0], (node.attr("separators", ",") or " ")[0].join(terms), ends[1]])]
        case "mtr" | "mlabeledtr", _:
            return [" & ".join(terms)]
        case "mtable", [_, *_]:
            return [_matrix(terms)]
    return [text]


def _katex(node: Element, terms: list[str]) -> list[str]:
    """KaTeX stacks the parts of a fraction, script or column in a `vlist`, from the bottom up (a column top down)."""
    names = (node.attr("class") or "").split()
    terms = [term for term in terms if term]
    text = _join(terms)
    if any(name.startswith("vlist") for name in names):
        return terms
    if "mfrac" in names and len(terms) == 2:
        return [rf"\frac{{{terms[1]}}}{{{terms[0]}}}"]
    if "msupsub" in names:
        if len(terms) == 2:
            return [_script("_", terms[0]) + _script("^", terms[1])]
        is_low = any(isinstance(child, Element) and "vlist-t2" in (child.attr("class") or "") for child in node)
        return [_script("_" if is_low else "^", text)]
    if "op-limits" in names and len(terms) > 1:
        if _TAKES_LIMITS.fullmatch(terms[0]):
            return [terms[0] + _script("^", terms[1])]
        return [terms[1] + _script("_", terms[0]) + _script("^", _join(terms[2:]))]
    if "sqrt" in names:
        return [rf"\sqrt[{terms[0]}]{{{terms[1]}}}" if len(terms) == 2 else rf"\sqrt{{{text}}}"]
    if "accent" in names and len(terms) == 2 and terms[1] in _ACCENTS:
        return [f"{_ACCENTS[terms[1]]}{{{terms[0]}}}"]
    if any(name.startswith("col-align") for name in names):
        return ["\n".join(term.replace("\n", " ") for term in terms)]
    if "mtable" in names and terms:
        columns = [term.split("\n") for term in terms]
        if len(set(map(len, columns))) == 1:
            return [_matrix([" & ".join(row) for row in zip(*columns, strict=True)])]
    if "text" in names and text.strip():
        return [rf"\text{{{text}}}"]
    return [_word(text) if "mop" in names else text]
