"""Read a rendered formula back as TeX."""

import re

from turbohtml import Element, parse_fragment

_STYLED = re.compile(r"\{\\(?:display|text|script)style (.*)\}")
_DELIMITED = re.compile(r"\$\$(.+)\$\$|\\\[(.+)\\\]|\$(.+)\$|\\\((.+)\\\)")
_FORMULA_NAME = re.compile(r"(?<![a-z])(?:(?:la)?tex|math|equation|formula|eeimg)(?![a-z])")
_FORMULA_SERVICE = re.compile(r"latex|mathtex|mimetex|[?&](?:tex|formula|math)=|cht=tx|/math/|/equation\b")
_TEX = re.compile(r"\\[A-Za-z]|[=^]|_[{\w]\b")
_SOURCES = ("data-tex", "data-latex", "data-formula")
_TYPESET = (
    "math, mjx-container, span.katex, .mwe-math-element, :is(span, div):is("
    ".MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML, .MJXc-display)"
)


def formula(node: Element) -> str | None:
    """`$…$` or `$$…$$` for a maths element; "" if it repeats a formula given elsewhere; None if it is ordinary text."""
    tag, names = node.tag, node.attr("class") or ""
    if tag == "script":
        kind = node.attr("type") or ""
        return delimit(node.text, "mode=display" in kind) if kind.startswith("math/tex") else ""
    if tag == "img":
        return image_formula(node)
    display = _is_display(node)
    if source := _source(node):
        return delimit(source, display)
    if tag != "math" and (not node.matches(_TYPESET) or _is_in_typeset(node)):
        return None
    if "MathJax" in names or "MJXc" in names:
        sibling = node.next_sibling
        if sibling is not None and not isinstance(sibling, Element) and not sibling.text.strip():
            sibling = sibling.next_sibling
        if isinstance(sibling, Element) and (sibling.attr("type") or "").startswith("math/tex"):
            return ""  # MathJax 2 keeps the source in the script that follows
    tex = _typeset(node)
    if tex is None:
        return None
    math = node.select_one("math")
    return delimit(tex, display or (math is not None and _is_display(math)))


def image_formula(node: Element) -> str | None:
    """The formula that an image shows, if its alternative text is TeX."""
    alt = node.attr("data-formula") or node.attr("data-tex") or node.attr("alt") or ""
    names = _names(node)
    named = _FORMULA_NAME.search(names) is not None
    served = _FORMULA_SERVICE.search((node.attr("src") or "")[:200]) is not None
    # A photograph of latex gloves has neither TeX nor a lone symbol for its text.
    if (named or served) and (_TEX.search(alt) or not re.search(r"[^\W\d_]{3}", alt) or _DELIMITED.fullmatch(alt)):
        return delimit(alt, "display" in names) or None
    return None


def delimit(tex: str, display: bool) -> str:
    """`tex` on one line between dollar signs; "" if it is empty."""
    if "%" in tex and "\n" in tex:
        tex = "\n".join(re.split(r"(?<!\\)%", line, maxsplit=1)[0] for line in tex.split("\n"))
    tex = " ".join(tex.split())
    if (match := _DELIMITED.fullmatch(tex)) and "$" not in (inner := match[match.lastindex or 0]):
        tex, display = inner.strip(), display or (match.lastindex or 0) < 3
    if match := _STYLED.fullmatch(tex):  # MediaWiki wraps every formula so
        tex = match[1].strip()
    if (len(tex) - len(tex.rstrip("\\"))) % 2:  # what is left of a closing `\ `, which would escape the dollar sign
        tex = tex[:-1].rstrip()
    return tex and (f"$${tex}$$" if display else f"${tex}$")


def _is_in_typeset(node: Element) -> bool:
    """If so, the search for a formula has already failed further out."""
    return isinstance(parent := node.parent, Element) and parent.closest(_TYPESET) is not None


def _names(node: Element) -> str:
    """The classes of an element and of a wrapper that holds little else."""
    names = node.attr("class") or ""
    parent = node.parent
    if isinstance(parent, Element) and parent.tag in ("p", "span", "div") and _has_few_siblings(node):
        names += " " + (parent.attr("class") or "")
    return names.lower()


def _has_few_siblings(node: Element) -> bool:
    """Counting the parent's children would cost a step for each of them."""
    for side in ("previous_sibling", "next_sibling"):
        sibling: object = node
        for _ in range(3):
            sibling = getattr(sibling, side, None)
        if sibling is not None:
            return False
    return True


def _source(node: Element) -> str | None:
    return next(filter(None, map(node.attr, _SOURCES)), None)


def _is_display(node: Element) -> bool:
    if node.attr("display") in ("block", "true") or node.attr("mode") == "display":
        return True
    names = _names(node)
    return any(name in names for name in ("katex-display", "jax_display", "svg_display", "mjxc-display", "block-eq"))


def _typeset(node: Element) -> str | None:
    """The author's TeX if the typesetter kept it, or else TeX worked out from what it drew."""
    math = node if node.tag == "math" else node.select_one("math")
    if math is None and (markup := node.attr("data-mathml")):
        math = parse_fragment(markup).select_one("math")
    if math is not None:
        annotation = math.select_one('annotation[encoding*="tex" i]:not([encoding^="text" i])')
        if tex := annotation.text if annotation is not None else math.attr("alttext") or _source(math):
            return tex
    elif (root := node.select_one("mjx-math[data-latex], [data-mml-node=math][data-latex]")) is not None:
        return root.attr("data-latex")
    elif (image := node.select_one("img[alt]")) is not None:
        return image.attr("alt")

    from unhusk.page import mathml

    if math is not None:
        return mathml.from_mathml(math)
    if (root := node.select_one("mjx-math, [data-mml-node=math]")) is not None:
        return mathml.from_mathml(root)
    if (root := node.select_one(".katex-html")) is not None:
        return mathml.from_katex(root)
    return None
