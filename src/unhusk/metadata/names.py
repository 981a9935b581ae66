"""Read people's names from a byline."""

import re

from unhusk.metadata.clues import EDGE
from unhusk.metadata.cues import CUES, MONTHS, wide_cues
from unhusk.metadata.text import tidy

MOST = 50

_TOKEN = re.compile(r"[^\s\0,;:|/()\[\]&•·…»«>\"“”–—©，：（）]++|\S")
_EDGES = re.compile(r"\0[\s\0]++")
_AND, _PARTICLES, _JOBS, _TEAM = CUES["and"], CUES["particle"], CUES["job"], CUES["team"]
_LABELS = CUES["author"] | CUES["by"]
NOT_IN_NAME = CUES["furniture"] | CUES["published"] | CUES["updated"] | CUES["credit"] | CUES["source"] | _JOBS
NOT_IN_NAME |= CUES["author"] | {"by", "written", "por", "par"}
LIST = re.compile(r"\s?[,;|/，、；]\s?|\s(?:and|und|et|og|och|&|[-–—•·])\s", re.IGNORECASE)
SUFFIXES = frozenset(("jr", "jr.", "sr", "sr.", "ii", "iii"))


def tokens_of(text: str) -> list[str]:
    """Words, punctuation marks and `EDGE`s."""
    return _TOKEN.findall(_EDGES.sub(EDGE, text).strip(" \t\n\0"))[:120]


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
        is_split = token == EDGE and end - at == 1 and tokens[end + 2 : end + 3] in ([], [EDGE])
        if is_split and following[:1].isupper() and following.lower() not in NOT_IN_NAME:
            return end + 2  # a given name and a family name, each in its own element
        if not token[0].isalpha() or "@" in token or "=" in token:
            break
        if token >= "\u3040" and wide_cues("author", "credit", "source", "furniture").search(token):
            break
        if word in MONTHS and following[:1].isdigit() and (end - at != 1 or len(following) < 3):
            break
        is_initial = len(word) == 1 and token.isupper() and (end > at or token[-1] == ".")
        is_group = following.lower() in _TEAM or (cued and end == at and token == "The")
        if word in NOT_IN_NAME and not is_initial and not (is_group and token[0].isupper()):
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
        if names and words[0].lower() in SUFFIXES:
            names[-1] += ", " + words[0]
        elif end - at > 6 or (names and (following in _JOBS or not (joint in _AND or is_person(words)))):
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


def is_person(words: list[str]) -> bool:
    """Whether the words after a comma are another name, and not a place or a publication."""
    return 1 < len(words) < 5 and _TEAM.isdisjoint(map(str.lower, words)) and words[0] != "The"
