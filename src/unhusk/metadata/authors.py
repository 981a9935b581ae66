"""The authors: candidates from JSON-LD, meta tags and bylines."""

import re

from unhusk.metadata.bylines import Bylines, Mentions, mention_of
from unhusk.metadata.clues import Clues
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.names import LIST, MOST, NOT_IN_NAME, SUFFIXES, is_person
from unhusk.metadata.site import Site
from unhusk.metadata.text import declared, key_of
from unhusk.metadata.vectors import load_vectors
from unhusk.metadata.wide_names import wide_byline, wide_list
from unhusk.page.structured import types_of

_REPEATED_META = ("citation_author", "dc.creator", "parsely-author")
"""These have a tag for each author."""
_META = (
    *("author", "article:author", "dcterms.creator", "sailthru.author", "byl", "og:article:author", "dable:author"),
    *("cxenseparse:author", "authors", "creator", *_REPEATED_META),
)
_NOBODY = frozenset(("no author", "super user", "default", "n/a"))
_NOT_NAMES = re.compile(r"//|=|^(?:@|www\.|[{\[])")


def author_mentions(clues: Clues, site: Site) -> Mentions:
    """The candidates for the authors."""
    bylines, stated = Bylines(clues), _declared(clues)
    shown = bylines.mentions([mention.key for mention in stated])
    # Some sites mark or declare the editor as the author.
    shown = [one for one in shown if "cue" in one.features or not all(map(bylines.credits, one.value))]
    shown_keys = [mention.key for mention in shown]
    stated = [one for one in stated if one.key in shown_keys or not all(map(bylines.credits, one.value))]
    stated_keys = [mention.key for mention in stated]
    lists = [mention.key for mention in stated + shown if len(mention.value) > 1]
    if shown:
        shown[0].features.append(f"first shown, {clues.context}")
    for kind, mentions, others in (("declared", stated, shown_keys), ("shown", shown, stated_keys)):
        for mention in mentions:
            features, name = mention.features, mention.value[0]
            key, words = key_of(name), name.lower().split()
            length = 2 if len(key) < 5 and is_wide(key) else min(len(words), 5)
            features += [f"{kind}, {clues.context}", f"{kind}, words {length}"]
            if others:
                features.append(f"{kind}, {'confirmed' if mention.key in others else 'contradicted'}")
            if lists and any(mention.key < other for other in lists):  # type: ignore[operator]
                features.append("part of a longer list")
            if site.resembles(key):
                features.append(f"{kind}, site's name")
            if not CUES["team"].isdisjoint(words):
                features.append("team")
            if len(mention.value) > 1:
                features.append(f"{kind}, several")
            if name.islower():
                features.append("lower case")
            if kind == "shown":  # "Smart Home" looks like a name too, but its words are common
                features.append(f"rarest word {min(max(load_vectors(None).rarest(name).bit_length(), 10), 15)}")
    return stated + shown


def _declared(clues: Clues) -> Mentions:
    mentions: Mentions = []
    linked, meta = clues.linked, clues.page.meta
    for rank, item in linked.subjects:
        people = linked.objects(item.get("author") or item.get("creator"))
        names: list[str] = []
        for person in people:
            whole = person.get("name") or " ".join(declared(person.get(part)) for part in ("givenName", "familyName"))
            for name in whole[:MOST] if isinstance(whole, list) else (whole,):
                names += _names_in(name) if len(names) < MOST else []
        if names:
            kind = "organization" if "organization" in types_of(people[0]) else "person"
            mentions.append(mention_of(names, [f"json-ld {rank}", f"json-ld {kind}"]))
            break
    for key in _META:
        if key in meta:
            values = [meta[key]]
            if key in _REPEATED_META:
                values += [tag.attr("content") or "" for tag in clues.page.tree.select(f'meta[name="{key}" i]')[:MOST]]
            if names := [name for value in values for name in _names_in(value)]:
                mentions.append(mention_of(names, ["meta author" if key == "author" else "meta other"]))
    label = meta.get("twitter:label1", "").lower().rpartition(" ")[2]
    if label in CUES["by"] and (names := _names_in(meta.get("twitter:data1"))):
        mentions.append(mention_of(names, ["meta twitter"]))
    return mentions


def _names_in(value: object) -> list[str]:
    """The names in a meta tag or a JSON-LD name, without a leading "By", jobs or addresses."""
    text = declared(value)
    if _NOT_NAMES.search(text) or text.lower() in _NOBODY:
        return []
    if is_wide(text):
        text = text[:400].removesuffix("기자").strip()
        return wide_byline(text) or ([] if wide_cues("credit", "furniture").search(text) else wide_list(text))
    first, _, rest = text.partition(" ")
    if rest and (first.lower() in ("by", "von", "par", "por") or first.lower().removesuffix(":") in CUES["author"]):
        text = rest
    elif first.lower() in CUES["wrote"] and rest[:3].lower() == "by ":
        text = rest[3:]
    if "(" in text:
        outside, _, inside = text.partition("(")
        text = inside.rstrip(")") if "@" in outside else outside + inside.partition(")")[2]
    parts = [part.strip() for part in LIST.split(text, MOST)]
    if len(parts) > 1 and (" for " in parts[0] or " für " in parts[0]):  # "Centre for Health and Safety"
        return [text] if len(text) < 100 else []
    if len(parts) == 2 and ", " in text and " " not in parts[0] and parts[1].count(" ") < 2 and parts[1].istitle():
        return [f"{parts[1]} {parts[0]}"] if CUES["job"].isdisjoint(parts[1].lower().split()) else parts[:1]
    names: list[str] = []
    for part in parts:
        words = part.lower().split()
        if "@" in part or len(words) > 8 or not any(map(str.isalpha, part)) or part.lower() in NOT_IN_NAME:
            continue
        if names and words[0] in SUFFIXES:
            names[-1] += ", " + part
        elif not names or (CUES["job"].isdisjoint(words) and is_person(part.split())):
            names.append(part)
    return names
