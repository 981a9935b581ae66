"""The names that a page shows as its authors': after a cue word, in marked elements, or alone near the headline."""

import re

from unhusk.metadata.clues import EDGE, Clues, Line
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.dates import find_dates
from unhusk.metadata.names import MOST, after_cue, read_names, tokens_of
from unhusk.metadata.ranking import Mention
from unhusk.metadata.text import key_of
from unhusk.metadata.wide_names import wide_byline
from unhusk.page.roles import HEADING, PRE

type Mentions = list[Mention[tuple[str, ...]]]

_PROFILE = re.compile(
    r"/(?:aut(?:h?or|eur)\w{0,2}|by|writers?|contributors?|staff|people|profiles?|team|u|users?|members?)/|/@"
)
_RUNS_ON = CUES["and"] | CUES["by"] | CUES["author"] | {",", ":"}
_PLAIN_CUES = ("by", "small by", "label", "written by")
_PARAGRAPH = 100


def mention_of(names: list[str], features: list[str], block: int | None = None) -> Mention[tuple[str, ...]]:
    """A mention of these names, each once. Their order makes no other value."""
    distinct: dict[str, str] = {}
    for name in names[:MOST]:
        distinct.setdefault(key_of(name), name)
    return Mention(tuple(distinct.values()), frozenset(distinct), features, block)


class Bylines:
    """The search for names in one page's blocks."""

    def __init__(self, clues: Clues) -> None:
        self._clues, self._page = clues, clues.page
        self._found: dict[tuple[int, str], tuple[list[str], list[str]]] = {}
        self._tokens: dict[tuple[int, int], list[str]] = {}
        self._credited: set[int] = set()
        """The blocks that name only an editor, a photographer or the like."""

        spots, anchor, hinted = clues.marked[0], clues.anchor, clues.hints.author_blocks
        cued = {line.block for line in clues.lines if line.wide or (line.has_byline_cue and line.size < 200)}
        for block in sorted(cued.union([spot.block for spot in spots])):
            self._read_cue(block)
        for block, run, _ in spots:
            self._read_from(block, run, "marked")
        last = max(anchor + 10, min(clues.start, anchor + 16))
        for line in clues.lines:
            if line.size > 120 or line.block == clues.headline or line.block in self._credited:
                continue
            if line.block in hinted and line.words < 16 and line.block not in {block for block, _ in self._found}:
                self._read_from(line.block, 0, "marked")
            if anchor - 4 <= line.block <= last:
                self._read_uncued(line)

    def _add(self, block: int, names: list[str], *features: str) -> None:
        if names and key_of(names[0]):
            self._found.setdefault((block, names[0]), (names, []))[1].extend(features)

    def _line(self, block: int, run: int = 0) -> list[str]:
        """A block's tokens, with those of the next blocks while a cue or a list of names runs on into them."""
        page = self._page
        place = (block, max(run, page.starts[block]))
        if place not in self._tokens:
            tokens = self._tokens[place] = tokens_of(self._clues.text(block, run))
            for later, size in enumerate(page.sizes[block + 1 : block + 9], block + 1):
                runs_on = bool(tokens) and tokens[-1].lower() in _RUNS_ON
                if size > 120 or not (runs_on or (size < 4 and page.text(later) in (",", "and", "&", "und"))):
                    break
                tokens += [EDGE, *tokens_of(self._clues.text(later))]
        return self._tokens[place]

    def _read_from(self, block: int, run: int, feature: str) -> None:
        if block not in self._credited:
            self._add(block, read_names(self._line(block, run), 0, cued=True)[0], feature)

    def _read_cue(self, block: int) -> None:
        page, size = self._page, self._page.sizes[block]
        if is_wide(text := self._clues.text(block)):
            if size > _PARAGRAPH:  # a reporter is named at the start or the end of a paragraph
                whole = page.text(block)
                text = f"{whole[:60]}。{whole[-40:]}"
            elif size < 6 and block + 1 < len(page):
                text += EDGE + self._clues.text(block + 1)[:60]
            if names := wide_byline(text[:400]):
                self._add(block, names, "cue", "cue label")
            if wide_cues("credit").search(text) and size <= _PARAGRAPH:
                self._credited.update(
                    (block, block + 1)
                    if text.partition(EDGE)[0].strip().endswith((":", "：")) and size < 6
                    else (block,)
                )
            if names or size > _PARAGRAPH or text.count(" ") < 2:
                return
        if page.flags[page.boxes[block]] & PRE:
            return
        tokens = self._line(block)
        match after_cue(tokens):
            case _, "credit":
                self._credited.add(block)
                if size < 25 and page.text(block).lower().endswith((" by", ":", " von")):
                    self._credited.add(block + 1)
            case at, kind:
                names = read_names(tokens, at, cued=True)[0]
                if names and (EDGE in tokens[at : at + 1] or not _is_sentence(tokens, kind, names[0])):
                    self._add(block, names, "cue", f"cue {kind}")

    def _read_uncued(self, line: Line) -> None:
        page, block = self._page, line.block
        if page.link_counts[block] and line.words < 24:
            for run in range(page.starts[block], min(page.stops[block], page.starts[block] + 12)):
                if page.runs[run].strip() and self._link_of(page.run_elements[run]) == "profile link":
                    self._read_from(block, run, "linked")
                    break
        if line.capitals < 2 or not 1 < line.words < 16:
            return
        tokens = self._line(block)
        names, stop = read_names(tokens, 0, cued=False)
        if names and " " in names[0] and (stop == len(tokens) or not tokens[stop].isalpha() or line.digits > 4):
            self._add(block, names, "bare line" if stop == len(tokens) else "bare start")
        elif line.digits > 4 and (dates := find_dates((text := self._clues.text(block)).replace(EDGE, " "))):
            tokens = tokens_of(text[dates[0].stop :])
            at = next((at for at, token in enumerate(tokens) if token.istitle() and token != "Uhr"), len(tokens))
            names = read_names(tokens, at, cued=False)[0]
            if names and " " in names[0] and not any(map(str.islower, tokens[:at])):
                self._add(block, names, "after a date")

    def _link_of(self, element: int) -> str:
        page = self._page
        for _ in range(3):
            if page.tags[element] == "a":
                node = page.nodes[element]
                is_profile = "author" in (node.attr("rel") or "") or _PROFILE.search(node.attr("href") or "", 0, 300)
                return "profile link" if is_profile else "other link"
            element = page.parents[element] if element else 0
        return "no link"

    def _locate(self, block: int, name: str) -> tuple[int, int]:
        """The block and the element that show a name, which may come after its cue's block."""
        page, word = self._page, name.partition(" ")[0]
        for later in range(block, min(block + 3, len(page))):
            for run in range(page.starts[later], min(page.stops[later], page.starts[later] + 60)):
                if word in page.runs[run]:
                    return later, page.run_elements[run]
        return block, page.owners[block]

    def mentions(self, declared: list[object]) -> Mentions:
        """What was found. Capitalised words need more in their favour, such as a key among the `declared` ones."""
        clues, page = self._clues, self._page
        dated = {line.block for line in clues.lines if line.digits > 4 and line.size < 80}
        mentions: Mentions = []
        styles: dict[object, Mentions] = {}
        for (cue_block, name), (names, reasons) in sorted(self._found.items()):
            block, element = self._locate(cue_block, name)
            features = [*dict.fromkeys(reasons), self._link_of(element)]
            if not dated.isdisjoint(range(block - 1, block + 3)):
                features += ["by a date", f"by a date, {clues.context}"]
            mention = mention_of(names, features, block)
            if mention.key not in declared and {"cue", "marked", "profile link", "by a date"}.isdisjoint(features):
                continue
            features += clues.place(block) + clues.markup.around(element, clues.anchor)
            if mention.key not in declared and clues.is_in_comment(block, features):
                continue
            features.append(f"other text {max(page.sizes[block] - sum(map(len, names)), 0).bit_length() // 2}")
            if page.flags[page.boxes[block]] & HEADING:
                features.append("heading")
            if clues.wording.overlap[block, 0] > 0.7:
                features.append("in title")
            mentions.append(mention)
            style = (page.tags[element], page.classes[element], page.classes[page.parents[element]])
            styles.setdefault(style, []).append(mention)
        for alike in styles.values():
            if len(alike) > 1 and len({mention.key for mention in alike}) > 1:
                mentions += _join(alike)
        return mentions

    def credits(self, name: str) -> bool:
        """Whether the page shows this name straight after a word such as "Editor:"."""
        page = self._page
        for block in self._credited:
            if block < len(page) and page.sizes[block] <= _PARAGRAPH:
                before, found, _ = page.text(block).partition(name)
                label = before.lower().rstrip(" :：").removesuffix(" by").rpartition(" ")[2]
                if found and (label in CUES["credit"] or (is_wide(label) and wide_cues("credit").search(label[-4:]))):
                    return True
        return False


def _is_sentence(tokens: list[str], cue: str, name: str) -> bool:
    """Whether a cue is only a word of a sentence, as in "used by cormorants"."""
    has_stop = tokens[-1][-1] in ".!?"
    if cue == "loose by":
        return has_stop or name.islower()
    return has_stop and len(tokens) > 8 and (name.islower() or cue not in _PLAIN_CUES)


def _join(alike: Mentions) -> Mentions:
    """Names in the same markup are co-authors if they stand together, and otherwise belong to posts or teasers."""
    first, joined = alike[0], []
    if (alike[-1].block or 0) - (first.block or 0) <= 4 * (len(alike) - 1):
        names = [name for mention in alike for name in mention.value]
        joined.append(mention_of(names, [*first.features, "joined"], first.block))
    for mention in alike:
        mention.features.append("first of a series" if mention is first else "one of a series")
    return joined
