"""The text of readers' comments, without the names, dates, counters, reply links and forms around it."""

import re
from enum import IntEnum, auto
from itertools import groupby

from unhusk.metadata.clues import Clues
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.dates import find_dates
from unhusk.page.model import Page
from unhusk.page.roles import HEADING


class Role(IntEnum):
    """What an element holds."""

    OUTSIDE = auto()
    THREAD = auto()
    """Comments, in a part that says no more about itself."""
    TEXT = auto()
    SIGNATURE = auto()
    """A commenter's name, or a comment's date."""
    CHROME = auto()
    ELSEWHERE = auto()
    """A form, a policy or a list of other pages' comments. Nothing inside it counts."""


_THREAD = re.compile(
    r"comment(?!ary|aries|ator|able|ed)|[ck]omentar|kommentar(?!e?-artikel)|disqus|(?<![a-z])(?:cmt|dsq|coms)(?![a-z])|pinglun"
)
_HINT = re.compile(r"om[emst]|disqus|cmt|dsq|pinglun")
"""Whatever `_THREAD` matches has this in it, and the search is much quicker."""
_STATE = re.compile(r"\S*(?:(?:has|no|with|tag|category|type)[-_]comment|comments?[-_](?:open|closed|enabled|on)\b)\S*")
_ELSEWHERE = re.compile(r"respond|polic|guideline|rules|disclaimer|recent|latest|related|sidebar|login|editor\b|notes")
_SIGNATURE = re.compile(
    r"author|autor|user|name|nick|avatar|date|time|byline|(?<![a-z])(?:fn|cite|says|posted)(?![a-z])"
)
_CHROME = re.compile(
    r"action|button|btn|vote|like|rating|count|share|footer|tool|nav|pagin|pager|title|sort|more|link|report|badge|number"
    r"|meta|head|info|(?<![a-z])form|(?<!\S)reply(?!\S)|(?<![a-z])(?:nocomments|empty|closed)"
)
_TEXT = re.compile(r"(?:content|text|body|message|txt|copy|cont|con)(?![a-z_-])")
_WORD = re.compile(r"[^\W\d_]+")
_WHEN = re.compile(r"\d\s?\w{1,8} ago|\bvor \d|il y a \d|hace \d|\d\s?\w{1,2}前|\d:\d\d")
_OF_THE_SITE = ("recent", "latest", "neueste", "letzte", "derniers", "final")
_CHROME_TAGS = frozenset(("button", "label", "nav", "header", "footer", "h1", "h2", "h3", "h4", "h5", "h6"))


def _role_in_thread(names: str, tag: str, inherited: Role) -> Role:
    if tag == "form" or _ELSEWHERE.search(names):
        return Role.ELSEWHERE
    names = " ".join(name for name in names.split() if not name.startswith(("comment-author-", "byuser", "bypost")))
    if tag in ("time", "cite") and inherited is not Role.TEXT:
        return Role.SIGNATURE
    if _TEXT.search(names) and inherited is not Role.SIGNATURE and not _CHROME.search(names):
        return Role.TEXT
    if _SIGNATURE.search(names) or tag == "time":
        return Role.SIGNATURE
    if tag in _CHROME_TAGS or _CHROME.search(names):
        return Role.CHROME
    if _THREAD.search(names) or (tag in ("li", "article") and inherited is not Role.TEXT):
        return Role.THREAD
    return inherited


def _roles(clues: Clues) -> list[Role]:
    """Each element's role. A thread starts at an element whose name says so, or at the siblings of a heading."""
    page = clues.page
    anchor, start = clues.anchor, clues.start
    middle = clues.kept[len(clues.kept) // 2] if clues.kept else anchor
    headed = _headed(page, anchor, clues.end)
    roles = [Role.OUTSIDE] * (len(page.nodes) + 1)
    known: dict[tuple[str, str, Role], Role] = {}
    for element, (parent, first, end) in enumerate(zip(page.parents, page.first_block, page.end_block, strict=True)):
        if not end:  # it holds no whole block, and so gives none its role
            continue
        inherited = roles[parent]
        if inherited is Role.OUTSIDE:
            if first <= anchor or first <= start <= middle < end:
                continue
            if first > headed.get(parent, end):
                inherited = Role.THREAD
        tag, names = page.tags[element], page.class_of(element)[:200]
        if element in page.marks:
            names += " " + page.marks[element][:100]
        if (role := known.get(key := (names, tag, inherited))) is None:
            lower = _STATE.sub("", names.lower()) if "omment" in names else names.lower()
            if inherited is Role.OUTSIDE and not (_HINT.search(lower) and _THREAD.search(lower)):
                role = Role.ELSEWHERE if "sidebar" in lower.split() else inherited
            else:
                role = inherited if inherited is Role.ELSEWHERE else _role_in_thread(lower, tag, inherited)
            known[key] = role
        roles[element] = role
    return roles


def _headed(page: Page, anchor: int, end: int) -> dict[int, int]:
    """For the parent of each heading such as "3 comments" below the body, that heading's block."""
    headed: dict[int, int] = {}
    for block in range(max(anchor, end) + 1, len(page)):
        box = page.boxes[block]
        if page.sizes[block] < 25 and page.flags[box] & HEADING and not page.link_sizes[block]:
            text = page.text(block).lower()
            words = _WORD.findall(text)
            if is_wide(text):
                is_heading = bool(wide_cues("comments").search(text)) and not text.startswith(("最新", "最近", "热门"))
            else:
                is_heading = not CUES["comments"].isdisjoint(words[-1:]) and words[0] not in _OF_THE_SITE
            if is_heading:
                headed.setdefault(page.parents[box], block)
    return headed


def _judge(page: Page, block: int, role: Role) -> Role:
    """Refine a block's role by what it says."""
    size = page.sizes[block]
    if role in (Role.SIGNATURE, Role.ELSEWHERE) or size > 150:
        return role
    text = page.text(block).lower()
    words = _WORD.findall(text)
    is_prose = role is Role.TEXT and text.endswith((".", "!", "?", "。", "！", "？"))
    if len(words) < 9 and size < 80 and not is_prose:
        signs = bool(_WHEN.search(text)) + bool(find_dates(text)) + 2 * bool(words and words[-1] in CUES["says"])
        if signs > (role is Role.TEXT):
            return Role.SIGNATURE
    if page.link_sizes[block] > 0.7 * size and (role is Role.THREAD or size < 25):
        return Role.CHROME
    if not words:
        return role if role is Role.TEXT and not text.isdecimal() else Role.CHROME
    cues = sum(word in CUES["reply"] or word in CUES["comments"] for word in words)
    if is_wide(text):
        rest = wide_cues("reply", "comments").sub("", "".join(words))
        return Role.CHROME if len(rest) * (4 if role is Role.TEXT else 2) <= sum(map(len, words)) else role
    return Role.CHROME if cues * (1 if role is Role.TEXT else 3) >= len(words) else role


def find_comments(clues: Clues) -> list[int]:
    """The blocks of comment text. A forum has none, since its posts are the body."""
    if clues.body.selection.kind == "forum":
        return []
    page, roles, kept = clues.page, _roles(clues), set(clues.kept)
    blocks = []
    everything = range(clues.anchor + 1, len(page))
    for is_outside, run in groupby(everything, lambda block: roles[page.owners[block]] is Role.OUTSIDE):
        if is_outside:
            continue
        judged = {block: _judge(page, block, roles[page.owners[block]]) for block in run}
        found = set(judged.values())
        # Without a name or a date, the text is the site's own invitation to comment.
        if (
            Role.SIGNATURE not in found
            and not any("comment" in page.class_of(page.boxes[block]).split() for block in judged)
            and len({page.parents[page.boxes[block]] for block, role in judged.items() if role is Role.TEXT}) < 3
        ):
            continue
        wanted = Role.TEXT if Role.TEXT in found else Role.THREAD
        blocks += [block for block, role in judged.items() if role is wanted and block not in kept]
    return blocks
