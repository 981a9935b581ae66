"""Tidy and compare the short strings that metadata is made of."""

import re
from html import unescape

LONGEST = 2000
"""No more than this is read of any one value."""

_TAG = re.compile(r"</?(?:a|b|i|u|p|em|br|strong|span|sup|sub|div|font)(?:\s[^<>]*+)?/?>", re.IGNORECASE)
_NOT_WORD = re.compile(r"[\W_]+")
_ASCII_NOT_WORD = bytes(code for code in range(128) if not chr(code).isalnum())
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")


def tidy(text: str) -> str:
    """Fold white space, and remove soft hyphens, invisible characters and the lone surrogates that JSON allows."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return _INVISIBLE.sub("", text).encode(errors="ignore").decode().strip()


def declared(value: object) -> str:
    """The text of a meta tag or a JSON-LD value, which sites often escape twice or leave tags in. "" if it has none."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value")
    if not isinstance(value, str):
        return ""
    value = value[:LONGEST]
    if "&" in value and ";" in value:
        value = unescape(value)
    return tidy(_TAG.sub("", value) if "</" in value or "<br" in value else value)


def key_of(text: str) -> str:
    """The letters and digits in lower case: equal for two spellings of one value."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_WORD).lower().decode()
    return _NOT_WORD.sub("", text).lower()
