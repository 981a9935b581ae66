"""Read names from Chinese, Japanese and Korean bylines, where no capital letter or space marks them."""

import re

from unhusk.metadata.clues import EDGE
from unhusk.metadata.cues import wide_cues
from unhusk.metadata.names import LIST, MOST, read_names, tokens_of

_SPACE = " \0\u3000\xa0\n\t"
_COLONS = (":", "：")
_REPORTER = ("记者", "記者")
_JAPANESE = ("執筆", "執筆者", "著者", "筆者", "文責", "投稿者", "ライター")
"""After these, a space parts a family name from a given name."""
_KOREAN_REPORTER = ("기자", "특파원")
"""These follow the name."""
_OTHER_WORDS = ("摄影", "攝影", "合", "工", "创", "創", "联系")
"""With one of these before it, a cue is part of another word."""
# Left to `re`'s cache, so that pages in other scripts never compile them.
_WORD = r"[\s\0、，,]*+([\w·•・.@-]++)"
_TEXT_BY = r"(?<!\w)(?:图/)?文(?:/图|、图)?(?=[\s\0]*+[:：/／|｜丨])"
_BY_TEXT = r"(?<!\w)([^\W\d]{2,4})\s?[/／]\s?文(?!\w)"


def wide_list(text: str) -> list[str]:
    """Split a list of names. Chinese ones are set apart by spaces too, while a Japanese name may hold one."""
    names: list[str] = []
    for part in filter(None, LIST.split(text, MOST)):
        words = part.split()
        is_chinese = all(1 < len(word) < 4 and min(word) >= "\u3400" for word in words)
        names += words if is_chinese and sum(map(len, words)) > 4 else [part]
    return [name for name in names if len(name) < 40]


def _words_from(text: str, at: int) -> list[str]:
    """The words from `at` up to the next label, date or element."""
    words: list[str] = []
    labels = wide_cues("author", "credit", "source", "published", "updated", "furniture")
    while len(words) < 8 and (match := re.compile(_WORD).match(text, at)):
        word, at = match[1], match.end()
        following = text[at:].lstrip(_SPACE)[:1]
        if word[0].isdigit() and (words or not word.strip("0123456789-.年月日")):
            break
        label = labels.search(word)
        if label and (label.start() or words or len(word) < 5 or following in _COLONS):
            if label.start() > 1 and (following in _COLONS or label.end() == len(word)):
                words.append(word[: label.start()])
            break
        if following in _COLONS or (following == "/" and words):  # the label of another field
            break
        words.append(word)
        if text[at:].lstrip(" ").startswith(EDGE) and following not in ("、", "，", ","):
            break
    return words


def _names_at(text: str, cue: re.Match[str]) -> list[str]:
    before, after = text[: cue.start()], text[cue.end() :]
    if cue[0] in _KOREAN_REPORTER:
        name = before.rstrip(_SPACE).replace(EDGE, " ").rpartition(" ")[2].lstrip("([=")
        return [name] if 1 < len(name) < 5 and name.isalpha() and len(text) < 60 else []
    at = len(text) - len(after.lstrip(_SPACE + ":：/／|｜丨=】"))
    is_spaced, is_label = at > cue.end(), bool(text[cue.end() : at].strip(_SPACE))
    if before.endswith(_OTHER_WORDS) or not (words := _words_from(text, at)):
        return []
    if is_label or (is_spaced and cue[0] not in _REPORTER and not before[-1:].isalpha()):
        if words[0].isascii():
            return read_names(tokens_of(text[at:]), 0, cued=True)[0] or words[:1]
        if len(words) == 2 and cue[0] in _JAPANESE and "、" not in after:
            return [" ".join(words)]
        return [words[0], *[word for word in words[1:] if 1 < len(word) < 4]]
    # "记者" is also a common word, so the name must be set off from the sentence.
    in_brackets = re.search(r"[（(【][^）)】]{0,12}$", before[-14:])
    is_byline = len(text) < 60 and "。" not in text and (is_spaced or "报道" in after or before.endswith("本报"))
    if cue[0] in _REPORTER and (in_brackets or is_byline):
        return [word for word in words if 1 < len(word) < 5 or "·" in word]
    return []


def wide_byline(text: str) -> list[str]:
    """The names that a line gives as its authors'."""
    for cue in re.finditer(f"{wide_cues('author').pattern}|{_TEXT_BY}", text):
        if names := _names_at(text, cue):
            return names
    return re.findall(_BY_TEXT, text)[:1] if "文" in text else []
