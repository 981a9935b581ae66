"""Read people's names from a byline or a declared value."""

import re

from unhusk.metadata.clues import EDGE
from unhusk.metadata.cues import CUES, MONTHS, WIDE, is_wide, wide_cues
from unhusk.metadata.text import tidy

MOST = 50

_TOKEN = re.compile(r"[^\s\0,;:|/()\[\]&•·…»«>\"“”–—©，：（）]++|\S")
_EDGES = re.compile(r"\0[\s\0]++")
_AND, _PARTICLES, _JOBS, _TEAM = CUES["and"], CUES["particle"], CUES["job"], CUES["team"]
_LABELS = CUES["author"] | CUES["by"]
_ENDS = CUES["furniture"] | CUES["published"] | CUES["updated"] | CUES["credit"] | CUES["source"] | _JOBS
_ENDS |= CUES["author"] | {"by", "written", "por", "par"}
_LIST = re.compile(r"\s?[,;|/，、；]\s?|\s(?:and|und|et|og|och|&|[-–—•·])\s", re.IGNORECASE)
_NOBODY = frozenset(("no author", "author", "guest", "super user", "default", "n/a"))
_SUFFIXES = frozenset(("jr", "jr.", "sr", "sr.", "ii", "iii"))
_WIDE_WORD = re.compile(rf"[\s\0、，,]*+([\w{WIDE}·•・.@-]++)")


def tokens_of(text: str) -> list[str]:
    """Words, punctuation marks and `EDGE`s."""
    return _TOKEN.findall(_EDGES.sub(EDGE, text))[:120]


def after_cue(tokens: list[str]) -> tuple[int, str] | None:
    """Where names start after an author's cue, and the kind of cue. It is `credit` if only others are credited."""
    previous, credited = "", False
    for index, token in enumerate(tokens):
        word = token.lower()
        if word in _LABELS:
            following = tokens[index + 1] if index + 1 < len(tokens) else EDGE
            if word in CUES["by"]:
                recent = [other.lower() for other in tokens[max(index - 3, 0) : index] if other != EDGE][-2:]
                if previous in CUES["wrote"] and not (recent[0] in ("last", "latest") and previous == "post"):
                    return index + 1, "written by"
                if previous in CUES["credit"] or (previous in ("", ":") and not CUES["credit"].isdisjoint(recent)):
                    credited = True
                elif not previous:
                    return index + 1, "by" if word == "by" or token.istitle() else "small by"
                elif (not previous.isalpha() or previous in ("am", "pm", "uhr") or tokens[index - 1] == EDGE) and (
                    word not in ("de", "da")
                ):
                    return index + 1, "later by"
                elif word == "by" or (word not in _PARTICLES and following == EDGE):
                    return index + 1, "loose by"
            elif previous not in CUES["credit"] and following in (":", "：", EDGE):
                return index + 1, "label" if following != EDGE or not previous else "loose label"
            elif not previous and word.startswith("aut") and following[0].isupper():
                return index + 1, "loose label"
        elif word in CUES["credit"] and not previous:
            credited = True
        if token != EDGE:
            previous = word
    return (0, "credit") if credited else None


def _name_at(tokens: list[str], at: int, cued: bool) -> int:
    """The end of the name that starts at `at`."""
    end = at
    while end < len(tokens) and end - at < 7:
        token = tokens[end]
        word = token.lower().rstrip(".")
        following = tokens[end + 1] if end + 1 < len(tokens) else ""
        if token == EDGE and end - at == 1 and following[:1].isupper() and following.lower() not in _ENDS:
            if tokens[end + 2 : end + 3] in ([], [EDGE]):  # a given name and a family name, each in its own element
                return end + 2
        if not token[0].isalpha() or "@" in token or "=" in token:
            break
        if token >= "\u3040" and wide_cues("author", "credit", "source", "furniture").search(token):
            break
        if word in MONTHS and following[:1].isdigit() and (end - at != 1 or len(following) < 3):
            break
        is_initial = len(word) == 1 and token.isupper() and (end > at or token[-1] == ".")
        is_group = following.lower() in _TEAM or (cued and end == at and token == "The")
        if word in _ENDS and not is_initial and not (is_group and token[0].isupper()):
            break
        if token[0].islower():
            if (
                end == at
                and cued
                and word not in _LABELS
                and not word.endswith("ing")
                and (not following[:1].isalpha() or following in ("on", "in", "am", "at"))
            ):
                return end + 1  # a user name
            after = tokens[end + 2] if following in _PARTICLES and end + 2 < len(tokens) else following
            if end == at or not ((word in _PARTICLES and after[:1].isupper()) or (len(word) > 2 and word[1] in "'’")):
                break
        elif word in _AND and len(word) > 2:
            break
        end += 1
        if token[-1] == "." and len(word) > 4 and "." not in word:
            break
    return end


def read_names(tokens: list[str], at: int, cued: bool) -> tuple[list[str], int]:
    """The names listed from `at` on, and where they end. After a cue, one word may be a name."""
    names: list[str] = []
    while at < len(tokens) and tokens[at] in (EDGE, ":", "：", "-", "–", "—", "the"):
        at += 1
    jobs = at
    while at < len(tokens) and (tokens[at] == EDGE or tokens[at].lower() in _JOBS):
        at += 1
    if at < len(tokens) and tokens[at].lower() in _TEAM:
        at = jobs
    stop, joint = at, ""
    while (end := _name_at(tokens, at, cued and (not names or joint in _AND))) > at:
        words = [token for token in tokens[at:end] if token != EDGE]
        following = tokens[end].lower() if end < len(tokens) else ""
        if names and words[0].lower() in _SUFFIXES:
            names[-1] += ", " + words[0]
        elif end - at > 6 or (names and following in _JOBS):
            break
        elif names and joint not in _AND and not _is_person(words):
            break
        elif names and len(words) < 2 and joint not in _AND:
            break
        else:
            name = tidy(" ".join(words))
            names.append(name.rstrip(".") if len(words[-1]) > 4 else name)
        stop = at = end
        joint = ""
        while at < len(tokens) and (tokens[at] in (EDGE, ",", ";", "/") or tokens[at].lower() in _AND):
            joint = joint if tokens[at] == EDGE else tokens[at].lower()
            at += 1
        if not joint:
            break
    return list(dict.fromkeys(names)), stop


def _is_person(words: list[str]) -> bool:
    return 1 < len(words) < 5 and _TEAM.isdisjoint(map(str.lower, words)) and words[0] != "The"


def declared_names(text: str) -> list[str]:
    """The names in a meta tag or a JSON-LD name, without a leading "By", jobs or addresses."""
    if "//" in text or "=" in text or text.startswith(("@", "www.", "{", "[")) or text.lower() in _NOBODY:
        return []
    if is_wide(text):
        text = text.removesuffix("기자").strip()
        return wide_byline(text) or ([] if wide_cues("credit", "furniture").search(text) else _wide_list(text))
    first, _, rest = text.partition(" ")
    if rest and (first.lower() in ("by", "von", "par", "por") or first.lower().removesuffix(":") in CUES["author"]):
        text = rest
    elif first.lower() in CUES["wrote"] and rest[:3].lower() == "by ":
        text = rest[3:]
    if "(" in text:
        outside, _, inside = text.partition("(")
        text = inside.rstrip(")") if "@" in outside else outside + inside.partition(")")[2]
    parts = [part.strip() for part in _LIST.split(text, MOST)]
    if (" for " in parts[0] or " für " in parts[0]) and len(parts) > 1:  # "Centre for Health and Safety"
        return [text] if len(text) < 100 else []
    if len(parts) == 2 and ", " in text and " " not in parts[0] and len(parts[1].split()) < 3 and parts[1].istitle():
        return [f"{parts[1]} {parts[0]}"] if _JOBS.isdisjoint(parts[1].lower().split()) else parts[:1]
    names: list[str] = []
    for part in parts:
        words = part.lower().split()
        if not words or "@" in part or len(words) > 8 or not any(map(str.isalpha, part)):
            continue
        if names and words[0] in _SUFFIXES:
            names[-1] += ", " + part
        elif names and (not _JOBS.isdisjoint(words) or not _is_person(part.split())):
            continue
        elif part.lower() not in _ENDS:
            names.append(part)
    return names


def _wide_list(text: str) -> list[str]:
    """Split a list of names. Chinese ones are set apart by spaces too, while a Japanese name may hold one."""
    names = []
    for part in filter(None, _LIST.split(text, MOST)):
        words = part.split()
        chinese = all(1 < len(word) < 4 and "\u3400" <= min(word) for word in words)
        names += words if chinese and len(words) > 1 and sum(map(len, words)) > 4 else [part]
    return names


def wide_value(text: str, at: int) -> list[str]:
    """The words of a Chinese, Japanese or Korean line from `at` up to the next label."""
    words: list[str] = []
    labels = wide_cues("author", "credit", "source", "published", "updated", "furniture")
    while len(words) < 8 and (match := _WIDE_WORD.match(text, at)):
        word, at = match[1], match.end()
        if word[0].isdigit() and (words or not word.strip("0123456789-.年月日")):
            break
        label = labels.search(word)
        if label and (label.start() or words or len(word) < 5 or text[at : at + 1] in (":", "：")):
            if label.start() > 1 and (text[at : at + 1] in (":", "：") or label.end() == len(word)):
                words.append(word[: label.start()])
            break
        if text[at:].lstrip(" \0")[:1] in (":", "：", "/"):  # the label of another field
            break
        words.append(word)
        if text[at:].lstrip(" ")[:1] == EDGE and text[at:].lstrip(" \0")[:1] not in ("、", "，", ","):
            break
    return words


def wide_byline(text: str) -> list[str]:
    """The names that a Chinese, Japanese or Korean line gives as its authors'."""
    for match in re.finditer(
        rf"{wide_cues('author').pattern}|(?<![\w])(?:图/)?文(?:/图|、图)?(?=[\s\0]*+[:：/／|｜丨])", text
    ):
        after = text[match.end() :]
        at = len(text) - len(after.lstrip(" \0\u3000\xa0\n\t:：/／|｜丨=】"))
        labelled = bool(text[match.end() : at].strip(" \0\u3000\xa0\n\t"))
        before = text[: match.start()]
        if match[0] in ("기자", "특파원"):
            names = re.findall(r"(?<![가-힣])([가-힣]{2,4})[\s\0]*+$", before[-12:])
        elif before.endswith(("摄影", "攝影", "合", "工", "创", "創")) or not (labelled or at > match.end() or before):
            continue
        else:
            words = wide_value(text, at)
            if not labelled and match[0] not in ("记者", "記者") and (at == match.end() or before[-1:].isalpha()):
                continue
            if words and words[0].isascii():
                names = read_names(tokens_of(text[at:]), 0, True)[0]
            elif labelled or (at > match.end() and match[0] not in ("记者", "記者")):
                names = _wide_list(" ".join(words[:1] + [word for word in words[1:] if len(word) < 4]))
            else:  # "记者" is also a common word, so the name must be set off from the sentence
                opened = max(before.rfind("（"), before.rfind("("), before.rfind("【")) >= max(len(before) - 12, 0)
                fits = opened or (
                    len(text) < 60
                    and "。" not in text
                    and (at > match.end() or "报道" in after or before.endswith("本报"))
                )
                names = [word for word in words if 1 < len(word) < 5 or "·" in word] if fits else []
        if names:
            return names
    match = re.search(rf"(?<!\w)([{WIDE}]{{2,4}})\s?[/／]\s?文(?!\w)", text)
    return [match[1]] if match else []
