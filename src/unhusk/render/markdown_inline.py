"""Markdown within a paragraph: escaping, emphasis, links, code and formulas."""

import re
from string import punctuation
from typing import Any
from unicodedata import category

import cython

from unhusk.render.inline import groups
from unhusk.render.model import CODE, EMPHASIS, FORMULA, IMAGE, LINK, NOTE, STRONG, STRUCK, SUB, SUP, Piece
from unhusk.render.scripts import raised

_SPECIAL = re.compile(r"[\\`*\[\]~]|<(?! )|&(?=#?\w{1,32};)|(?<![^\W_])_|_(?![^\W_])")
_TICKS = re.compile(r"`+")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_UNSAFE_IN_ADDRESS = re.compile(r"[\x00-\x20\x7f<>\\`|\"]")
_ENTITY_START = re.compile(r"&#?\w{0,32}\Z")
_ENTITY_END = re.compile(r"#?\w{0,32};")
_BALANCED = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|o|a|TM|SM")
_DELIMITERS = {STRONG: "**", EMPHASIS: "*", STRONG | EMPHASIS: "***", STRUCK: "~~"}
_SYNTAX = "\\`*_~[]()<&$\0"
_LESS = "\0"
"""Stands for a formula's `<` until the paragraph is whole. The parser lets no NUL through."""


def write_line(pieces: list[Piece], line_break: str, without: int) -> str:
    """Some pieces, with `line_break` between their lines and without the marks `without`."""
    text: str
    if len(pieces) == 1 and not pieces[0][0] and not pieces[0][2]:
        text = escape(pieces[0][1])
    else:
        text = _write(pieces, (STRONG | EMPHASIS | STRUCK | LINK) & ~without, " ", " ", False)
    if line_break != "\n":
        text = text.replace("\n", line_break)
    if _LESS in text:  # a space means nothing to TeX, and keeps a renderer without maths from seeing a tag
        text = text.replace(_LESS, "< " if ">" in text else "<")
    return text


def fence(code: str, shortest: int) -> str:
    """A run of backticks that `code` cannot close."""
    return "`" * max(shortest, 1 + max(map(len, _TICKS.findall(code)), default=0))


@cython.cfunc
def escape(text: str) -> str:
    letter: cython.Py_UCS4
    for letter in text:
        if letter in "\\`*[]~<&_":
            return _SPECIAL.sub(r"\\\g<0>", text)
    return text


@cython.cfunc
def _address(address: str) -> str:
    letter: cython.Py_UCS4
    for letter in address:
        if letter <= " " or letter in '\x7f<>\\`|"()&':
            break
    else:
        return address
    address = _UNSAFE_IN_ADDRESS.sub(lambda match: f"%{ord(match[0]):02X}", address)
    if not _BALANCED.fullmatch(address):
        address = address.replace("(", "%28").replace(")", "%29")
    return _ENTITY.sub("&amp;", address)


@cython.cfunc
def _piece(piece: tuple[Any, ...]) -> str:
    text: str
    kind, text, marks, _, address = piece
    if kind == IMAGE:
        return f"![{escape(text)}]({_address(address)})"
    if kind == NOTE:
        return f"[^{text}]"
    if kind == FORMULA:
        text = text.replace("](", "] (").replace("`", "‘")
        return re.sub("<(?! )", _LESS, text) if "<" in text else text
    if marks & CODE and not (marks & LINK and "]:" in text):  # that would read as a link's definition
        ticks = fence(text, 1) if "`" in text else "`"
        pad = " " if text[0] == "`" or text[-1] == "`" or (text[0] == text[-1] == " " and text.strip()) else ""
        return f"{ticks}{pad}{text}{pad}{ticks}"
    if marks & (SUP | SUB):
        if marks & LINK and text.isdecimal():
            text = f"[{text}]"
        elif small := raised(text, marks & SUP != 0):
            text = small
        elif marks & SUP and not marks & LINK and len(text) < 12 and text[0].isalnum() and not _ORDINAL.fullmatch(text):
            text = f"^{text}" if text.isalnum() else f"^({text})"
    text = escape(text)
    return text


def _write(pieces: list[Piece], marks: int, before: str, after: str, in_stars: bool) -> str:
    """Write pieces that stand between the characters `before` and `after`. Each level takes one of the `marks` away."""
    out: list[str] = []
    stretches: list[tuple[int, list[Piece]]] = groups(pieces, marks)
    index: cython.Py_ssize_t
    for index in range(len(stretches)):
        mark, inside = stretches[index]
        if not mark:
            text = _piece(inside[0])
        elif mark == LINK:
            text = f"[{_write(inside, marks & ~LINK, '[', ']', in_stars)}]({_address(inside[0][3] or '')})"
        else:
            if mark != STRUCK and marks & STRONG and marks & EMPHASIS:
                mark = STRONG | EMPHASIS if all(piece[2] & STRONG and piece[2] & EMPHASIS for piece in inside) else mark
            following = _first_letter(stretches[index + 1][1][0]) if index + 1 < len(stretches) else after
            text = _write(inside, marks & ~mark, before, following, in_stars or mark != STRUCK)
            text = _emphasise(text, _DELIMITERS[mark], before, following, in_stars)
        if out and before == "!" and text[0] == "[":
            out[-1] = out[-1][:-1] + "\\!"
        elif out and before == "]" and text[0] in "(:":  # after a footnote's mark
            text = "\\" + text
        if (
            ";" in text
            and _ENTITY_END.match(text)
            and _ENTITY_START.search("".join([part[-34:] for part in out[-34:]]))
        ):
            text = text.replace(";", "\\;", 1)
        out.append(text)
        before = text[-1]
    return "".join(out)


@cython.cfunc
def _first_letter(piece: Piece) -> str:
    if piece[0] or piece[2] & (CODE | LINK):
        return "["
    return "a" if piece[2] & (SUP | SUB) else piece[1][0]


@cython.cfunc
def _is_gap(letter: str) -> cython.bint:
    """Whether every version of CommonMark counts a character as white space or punctuation."""
    return letter in " \n" or letter in punctuation or category(letter)[0] == "P"


@cython.cfunc
def _is_sign(letter: str) -> cython.bint:
    """Whether any version does."""
    return not letter.isalnum() and category(letter)[0] in "PSZC"


@cython.cfunc
def _emphasise(text: str, delimiter: str, before: str, after: str, in_stars: cython.bint) -> str:
    """Wrap `text` so that the delimiters count (https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run).

    They do not between punctuation and a letter, which is the rule in Chinese, so that punctuation moves outside.
    Where nothing helps the emphasis is lost, which is better than stray asterisks.
    """
    start: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t = len(text)
    while start < end and (text[start] in " \n" or (not _is_gap(before) and _can_move(text[start]))):
        before = text[start]
        start += 1
    while start < end and (text[end - 1] in " \n" or (not _is_gap(after) and _can_move(text[end - 1]))):
        after = text[end - 1]
        end -= 1
    if start == end or before == delimiter[0] or text[end - 1] == "\\":
        return text
    opens_on_sign: cython.bint = _is_sign(text[start])
    if (opens_on_sign and not _is_gap(before)) or (_is_sign(text[end - 1]) and not _is_gap(after)):
        return text
    if in_stars and delimiter != "~~" and before not in " \n" and (opens_on_sign or not _is_gap(before)):
        return text  # it could close the emphasis around it
    if "*" in (text[start], text[end - 1]) and delimiter != "~~" and (before not in " \n" or not _is_gap(after)):
        return text  # the runs of stars would merge, and be judged as one
    return f"{text[:start]}{delimiter}{text[start:end]}{delimiter}{text[end:]}"


@cython.cfunc
def _can_move(letter: str) -> cython.bint:
    return _is_sign(letter) and letter not in _SYNTAX and letter != "!"
