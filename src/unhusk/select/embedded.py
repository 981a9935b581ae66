"""Recover a body that the page shows only in part, or not at all, but gives whole in its JSON-LD."""

import re
from html import escape, unescape

import numpy as np

from unhusk.page.model import Page
from unhusk.page.structured import json_ld_items
from unhusk.page.walk import read
from unhusk.select.wording import Wording

_LONG = 1500
"""A body with more characters than this is not a teaser."""
_MARKUP = re.compile(r"</p>|<br\b|</div>")


def embedded_body(page: Page, wording: Wording, kept: list[int]) -> tuple[Page, Wording] | None:
    """The `articleBody` as a page of its own, if it is much longer than `kept` and much of it is not on the page."""
    if not any("articleBody" in text for text in page.json_ld):
        return None
    size = sum([page.sizes[block] for block in kept])
    if size > _LONG:
        return None
    bodies = [body for item in json_ld_items(page) if isinstance(body := item.get("articleBody"), str)]
    text = max(bodies, key=len, default="").encode(errors="replace").decode()
    if len(text) < 1.6 * size + 20:
        return None
    if not _MARKUP.search(text):
        text = unescape(text)
    if not _MARKUP.search(text):
        text = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    inner = read(text, page.url)
    inner_wording = Wording(inner)
    shown = wording.words.hashes[: wording.words.offsets[len(page)]]
    if sum(inner.sizes) < 1.5 * size or not len(words := inner_wording.vocabulary.hashes):
        return None
    return (inner, inner_wording) if np.isin(words, shown).mean() < 0.7 else None
