"""The agency or publication that a page credits, from a keyword node."""

import re

from unhusk.metadata.clues import EDGE, Clues
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.text import declared, tidy

_LABEL = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,12}+)[\s\0]*+[:：]")
_END = re.compile(r"[|｜•·\0;；，)）】\]]|\s[-–—/]\s|\s\S+[:：]|\s\d{1,4}[-/.年]\d|\s\d\d?:\d\d")
_OF_A_PICTURE = ("图片", "圖片", "图", "圖", "数据", "數據", "资料", "資料", "视频", "封面", "素材", "画像")


def find_source(clues: Clues) -> str | None:
    """The value of the first "Source:" near the headline or an edge of the body, or else of a meta tag."""
    page = clues.page
    for line in clues.lines:
        block = line.block
        if line.size > 200 or (at := _after_label(text := clues.text(block))) is None:
            continue
        if not {"is picture", "in picture"}.isdisjoint(clues.markup.around(page.owners[block], clues.anchor)):
            continue
        rest = text[at:].lstrip(" \t\n\0\xa0\u3000:：")
        if not rest and block + 1 < len(page):
            rest = clues.text(block + 1).strip(" \t\n\0")
        if value := _value(rest):
            return value
    return declared(page.meta.get("contentsource"))[:100] or None


def _after_label(text: str) -> int | None:
    if is_wide(text):
        for match in wide_cues("source").finditer(text):
            is_label = text[match.end() :].lstrip(" ")[:1] in (":", "：", EDGE, "") or match[0].endswith("自")
            if is_label and not text[: match.start()].endswith(_OF_A_PICTURE):
                return match.end()
    for match in _LABEL.finditer(text) if ":" in text or "：" in text else ():
        before = text[: match.start()].replace(EDGE, " ").lower().split()[-1:]
        if match[1].lower() in CUES["source"] and not (before and before[0] in CUES["credit"] | {"open", "data"}):
            return match.end()
    return None


def _value(text: str) -> str:
    """The text up to the next field of the line."""
    text = _END.split(text, 1)[0]
    if is_wide(text):
        text = text.split()[0]
        label = wide_cues("author", "credit", "published", "furniture").search(text, 2)
        if label and text[label.end() : label.end() + 1] in (":", "："):
            text = text[: label.start()]
    text = tidy(text).rstrip(".。,")
    if ("(" in text) or ("（" in text):
        text = re.split("[(（]", text)[0].strip()
    return (
        text
        if 1 < len(text) <= 60 and not text.endswith((":", "：")) and "：" not in text and text not in CUES["furniture"]
        else ""
    )
