"""Read a rendered formula back as TeX."""

from turbohtml import Element


def formula(node: Element) -> str | None:
    """`$…$` or `$$…$$` for a maths element; "" if it repeats a formula given elsewhere; None if it is ordinary text."""
    if node.tag == "script":
        kind = node.attr("type") or ""
        return _delimit(node.text, "mode=display" in kind) if kind.startswith("math/tex") else ""
    math = node if node.tag == "math" else node.select_one("math")
    if math is None:
        return None
    annotation = math.select_one('annotation[encoding="application/x-tex"]')
    return _delimit(
        annotation.text if annotation else math.attr("alttext") or math.text, math.attr("display") == "block"
    )


def _delimit(tex: str, display: bool) -> str:
    tex = " ".join(tex.split())
    return tex and (f"$${tex}$$" if display else f"${tex}$")
