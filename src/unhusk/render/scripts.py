"""Superscripts and subscripts for the formats that have no markup for them."""

_PLAIN = "0123456789+-−–=()"
_ABOVE = str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_BELOW = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")


def raised(text: str, above: bool) -> str | None:
    """`text` in Unicode's superscript or subscript characters; None if they cannot spell it."""
    table = _ABOVE if above else _BELOW
    return text.translate(table) if all(ord(letter) in table or letter in ", " for letter in text) else None
