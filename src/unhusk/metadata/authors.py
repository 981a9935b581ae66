"""The authors: candidates from JSON-LD, meta tags, marked elements and keyword nodes."""

import re

from unhusk.metadata import markup
from unhusk.metadata.clues import EDGE, Clues
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.dates import find_dates
from unhusk.metadata.names import MOST, after_cue, declared_names, read_names, tokens_of, wide_byline
from unhusk.metadata.ranking import Mention
from unhusk.metadata.site import Site
from unhusk.metadata.text import declared, key_of, tidy
from unhusk.metadata.vectors import load_vectors
from unhusk.page.roles import HEADING
from unhusk.page.structured import types_of

type Names = tuple[str, ...]
type Mentions = list[Mention[Names]]

_META = ("author", "article:author", "dc.creator", "dcterms.creator", "parsely-author", "sailthru.author", "byl")
_META_TOO = ("citation_author", "og:article:author", "dable:author", "cxenseparse:author", "authors", "creator")
_PROFILE = re.compile(
    r"/(?:aut(?:h?or|eur)\w{0,2}|by|writers?|contributors?|staff|people|profiles?|team|u|users?|members?)/|/@"
)
_MOST_MARKED = 8
_EVIDENCE = frozenset(("cue", "marked", "profile link", "by a date"))
"""Capitalised words with none of these are a guess."""


def _mention(names: list[str], features: list[str], block: int | None = None) -> Mention[Names]:
    distinct = {key_of(name): name for name in reversed(names[:MOST])}
    return Mention(
        tuple(dict.fromkeys(distinct[key_of(name)] for name in names[:MOST])), frozenset(distinct), features, block
    )


def author_mentions(clues: Clues, site: Site) -> Mentions:
    """The candidates for the authors."""
    shown, credits = _shown(clues)
    bylines = {mention.key for mention in shown}
    # Some sites declare the editor as the author.
    stated = [
        one
        for one in _declared(clues)
        if one.key in bylines or not (len(one.value) == 1 and _is_credited(one.value[0], credits))
    ]
    known = {mention.key for mention in stated}
    shown = [
        one
        for one in shown
        if one.key in known or one.block in clues.hints.author_blocks or not _EVIDENCE.isdisjoint(one.features)
    ]
    mentions = stated + shown
    context = "forum" if clues.body.selection.kind == "forum" else "article" if clues.is_article else "other"
    for mention in mentions:
        features, names = mention.features, mention.value
        kind = "declared" if mention.block is None else "shown"
        others = [other.key for other in (shown if mention.block is None else stated)]
        if mention.key in others:
            features.append(f"{kind}, confirmed")
        elif others:
            features.append(f"{kind}, contradicted")
        if any(mention.key < other.key for other in mentions):  # type: ignore[operator]
            features.append("part of a longer list")
        key, words = key_of(names[0]), names[0].lower().split()
        if site.is_name(key) or site.resembles(key):
            features.append(f"{kind}, site's name")
        if not CUES["team"].isdisjoint(words):
            features.append("team")
        features.append(f"{kind}, words {2 if is_wide(key) and len(key) < 5 else min(len(words), 5)}")
        features.append(f"{kind}, {context}")
        if shown and mention is shown[0]:
            features.append(f"first shown, {context}")
        if "by a date" in features:
            features.append(f"by a date, {context}")
        if len(names) > 1:
            features.append(f"{kind}, several")
        if mention.block is not None:
            rank = load_vectors(None).rarest(names[0])
            features.append(f"rarest word {min(max(rank.bit_length(), 10), 15)}")
        if names[0].islower():
            features.append("lower case")
    return mentions


def _declared(clues: Clues) -> Mentions:
    mentions: Mentions = []
    linked, meta = clues.linked, clues.page.meta
    for rank, item in linked.subjects:
        people = linked.objects(item.get("author") or item.get("creator"))
        names = []
        for person in people:
            whole = person.get("name")
            for name in whole[:MOST] if isinstance(whole, list) else (whole,):
                parts = (declared(person.get("givenName")), declared(person.get("familyName")))
                names += declared_names(declared(name) or " ".join(parts).strip())
        if names:
            kind = "organization" if "organization" in types_of(people[0]) else "person"
            mentions.append(_mention(names, [f"json-ld {rank}", f"json-ld {kind}"]))
            break
    for key in (*_META, *_META_TOO):
        if key in meta:
            values = [meta[key]]
            if key in ("citation_author", "dc.creator", "parsely-author"):  # one tag for each author
                tags = clues.page.tree.select(f'meta[name="{key}" i]')
                values = [tag.attr("content") or "" for tag in tags[:MOST]]
            if names := [name for value in values for name in declared_names(declared(value))]:
                mentions.append(_mention(names, ["meta author" if key == "author" else "meta other"]))
    if meta.get("twitter:label1", "").lower().endswith((" by", " von", " par", " por", " da", " door")) and (
        names := declared_names(declared(meta.get("twitter:data1")))
    ):
        mentions.append(_mention(names, ["meta twitter"]))
    return mentions


def _continued(clues: Clues, block: int, run: int = 0) -> list[str]:
    """A block's tokens, with those of the next blocks while a cue or a list of names runs on into them."""
    page = clues.page
    tokens = tokens_of(clues.text(block, run))
    for later in range(block + 1, min(block + 9, len(page))):
        last = next((token.lower() for token in reversed(tokens) if token != EDGE), "")
        runs_on = last in (",", ":") or last in CUES["and"] or last in CUES["by"] or last in CUES["author"]
        if page.sizes[later] > 120 or not (
            runs_on or (page.sizes[later] < 4 and page.text(later) in (",", "and", "&", "und"))
        ):
            break
        tokens += [EDGE, *tokens_of(clues.text(later))]
    return tokens


def _link_features(clues: Clues, element: int) -> list[str]:
    page = clues.page
    for _ in range(3):
        if page.tags[element] == "a":
            node = page.nodes[element]
            is_profile = "author" in (node.attr("rel") or "") or _PROFILE.search((node.attr("href") or "")[:300])
            return ["profile link" if is_profile else "other link"]
        element = max(page.parents[element], 0)
    return []


def _shown(clues: Clues) -> tuple[Mentions, list[str]]:
    page, anchor = clues.page, clues.anchor
    found: dict[tuple[int, str], tuple[list[str], list[str]]] = {}
    credited = set()

    def add(block: int, names: list[str], *features: str) -> None:
        if names and key_of(names[0]):
            found.setdefault((block, names[0]), (names, []))[1].extend(features)

    spots = sorted(markup.marked(page, markup.AUTHOR), key=lambda spot: abs(spot.block - anchor - 3))[:_MOST_MARKED]
    blocks = {spot.block for spot in spots}
    for line in clues.lines:
        if line.wide or (line.has_byline_cue and line.size < 200):
            blocks.add(line.block)
    for block in sorted(blocks):
        text = clues.text(block)
        if not text.isascii() and is_wide(text[:60]):
            if page.sizes[block] > 100:  # a reporter is named at the start or the end of a paragraph
                text = page.text(block)
                text = text[:60] + "。" + text[-40:]
            elif page.sizes[block] < 6 and block + 1 < len(page):
                text += EDGE + clues.text(block + 1)[:60]
            if names := wide_byline(text):
                add(block, names, "cue label", "cue")
                continue
            if wide_cues("credit").search(text):
                credited.add(block)
            if page.sizes[block] > 100:
                continue
        tokens = _continued(clues, block)
        if cue := after_cue(tokens):
            if cue[1] == "credit":
                credited.update(
                    (block, block + 1)
                    if page.sizes[block] < 25 and tokens[-1].lower() in ("by", ":", "von")
                    else (block,)
                )
            else:
                add(block, read_names(tokens, cue[0], True)[0], f"cue {cue[1]}", "cue")
    for block, run, _ in spots:
        if block not in credited:
            add(block, read_names(_continued(clues, block, run), 0, True)[0], "marked")
    for line in clues.lines:
        block = line.block
        if (
            block in credited
            or block == clues.headline
            or line.size > 120
            or not anchor - 4 <= block <= max(anchor + 10, min(clues.start, anchor + 16))
        ):
            continue
        if page.link_counts[block]:
            for run in range(page.starts[block], min(page.stops[block], page.starts[block] + 12)):
                if page.runs[run].strip() and _link_features(clues, page.run_elements[run]) == ["profile link"]:
                    add(block, read_names(_continued(clues, block, run), 0, True)[0], "linked")
                    break
        if line.capitals > 1 and 1 < line.words < 16:
            tokens = _continued(clues, block)
            names, stop = read_names(tokens, 0, False)
            if names and " " in names[0] and (stop == len(tokens) or not tokens[stop].isalpha() or line.digits > 4):
                add(block, names, "bare line" if stop == len(tokens) else "bare start")

        if line.digits > 4 and line.words < 16 and (dates := find_dates(text := clues.text(block).replace(EDGE, " "))):
            tokens = tokens_of(clues.text(block)[dates[0].stop :])
            at = next((at for at, token in enumerate(tokens) if token.istitle() and token != "Uhr"), len(tokens))
            names = read_names(tokens, at, False)[0]
            if names and " " in names[0] and not any(token.islower() for token in tokens[:at]):
                add(block, names, "after a date")

    dated = {line.block for line in clues.lines if line.digits > 4 and line.size < 80}
    mentions: Mentions = []
    styles: dict[tuple[str, int], Mentions] = {}
    for (block, name), (names, features) in sorted(found.items()):
        block, element = _locate(clues, block, name)
        features = [*dict.fromkeys(features), *clues.place(block), *clues.markup.around(element, anchor)]
        features += _link_features(clues, element)
        if not dated.isdisjoint((block - 1, block, block + 1, block + 2)):
            features.append("by a date")
        if page.flags[page.boxes[block]] & HEADING:
            features.append("heading")
        features.append(f"other text {max(page.sizes[block] - sum(map(len, names)), 0).bit_length() // 2}")
        if clues.wording.overlap[block, 0] > 0.7:
            features.append("in title")
        mentions.append(_mention(names, features, block))
        styles.setdefault((page.tags[element], page.classes[element], page.classes[page.parents[element]]), []).append(
            mentions[-1]
        )
    for alike in styles.values():
        if len({mention.key for mention in alike}) > 1:
            if (alike[-1].block or 0) - (alike[0].block or 0) <= 4 * (len(alike) - 1):
                names = [name for mention in alike for name in mention.value]
                mentions.append(_mention(names, [*alike[0].features, "joined"], alike[0].block))
            for mention in alike:
                mention.features.append("one of a series" if mention is not alike[0] else "first of a series")
    return mentions, [page.text(block) for block in sorted(credited) if block < len(page) and page.sizes[block] < 100]


def _is_credited(name: str, credits: list[str]) -> bool:
    """Whether a name comes straight after a word such as "Editor:"."""
    for line in credits:
        before, found, _ = line.partition(name)
        label = before.lower().rstrip(" :：").removesuffix(" by").rpartition(" ")[2]
        if found and (label in CUES["credit"] or (is_wide(label) and wide_cues("credit").search(label[-4:]))):
            return True
    return False


def _locate(clues: Clues, block: int, name: str) -> tuple[int, int]:
    """The block and the element that show a name, which may come after its cue's block."""
    page, word = clues.page, name.partition(" ")[0]
    for later in range(block, min(block + 3, len(page))):
        for run in range(page.starts[later], min(page.stops[later], page.starts[later] + 60)):
            if word in page.runs[run]:
                return later, page.run_elements[run]
    return block, page.owners[block]
