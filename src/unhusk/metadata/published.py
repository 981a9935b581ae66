"""The date of publication: candidates from JSON-LD, meta tags, keyword nodes and the address."""

import datetime
import re

from unhusk.metadata.clues import EDGE, Clues
from unhusk.metadata.cues import CUES, is_wide, wide_cues
from unhusk.metadata.dates import address_date, find_dates, stamp
from unhusk.metadata.ranking import Mention

type Mentions = list[Mention[datetime.date]]

_KEY = re.compile("date|time|publi|creat|issued")
_OTHER_KEY = re.compile("modif|updat|expir|revis|valid|edit|lastmod|end|start|crawl|access|cache|zone|read|price|comm")
_IN_SCRIPT = re.compile(r"""ublish(?:ed)?_?(?:[dD]ate|[tT]ime|[aA]t)?\\?["']?\s?[:=]\s?\\?["']([^"'\\]{8,40})""")
_WORD = re.compile(r"[^\W\d_]+")
_CLOCK = re.compile(r"\d:\d\d")
_AFTER_DATELINE = re.compile(r"\s?[-–—|:/)）】„«]")
_STOPS = (".", "!", "?", "”", '"', "。", "！", "？")
_PARAGRAPH = 200
_RULED_OUT = "ruled out"
"""The feature of an update's, a comment's or an event's date. It counts only to confirm a declared date."""
_GROUPS = ("updated", "event", "published")


def date_mentions(clues: Clues, host: str) -> Mentions:
    """The candidates for the date."""
    page = clues.page
    language = (page.root_attribute("lang") or page.meta.get("og:locale") or "").lower().replace("_", "-")
    month_first = language in ("", "en", "en-us") and len(host.rpartition(".")[2]) != 2
    mentions, changes = _declared(clues, month_first)
    if date := address_date(page.url or page.meta.get("og:url", "")):
        mentions.append(Mention(date, date, ["address"]))
    stated = {mention.value for mention in mentions}
    found = _shown(clues, month_first, {*stated, *changes})
    _prefer_labelled(clues, found)
    mentions += [mention for mention in found if mention.value in stated or _RULED_OUT not in mention.features]
    mentions = mentions or _in_scripts(clues, month_first)

    shown = {mention.value for mention in mentions if mention.block is not None}
    context = clues.context
    is_utc = any("utc" in mention.features for mention in mentions)
    earliest = min(stated | shown, default=None)
    for mention in mentions:
        date, features = mention.value, mention.features
        kind = "declared" if mention.block is None else "shown"
        others = shown if mention.block is None else stated
        if date in others:
            features.append(f"{kind}, confirmed")
        elif any(abs((date - other).days) == 1 for other in others):
            features.append(f"{kind}, a day apart, {'utc' if is_utc else 'local'}")
        elif others:
            features.append(f"{kind}, {'earlier' if date < min(others) else 'later'}")
        features.append(f"{kind}, {context}")
        if mention.block is not None and context == "forum" and date == earliest:
            features.append("earliest on a forum")
        if date in changes:
            features.append(f"{kind}, day of a change")
        if date == earliest:
            features.append("earliest")
        if date.year < 1995:
            features.append("before the web")
    return mentions


def _prefer_labelled(clues: Clues, shown: Mentions) -> None:
    """A date labelled as published, between the headline and the body, rules out those without a label."""
    top = range(clues.anchor, min(clues.start + 2, clues.anchor + 8))
    labelled = [one for one in shown if one.block in top and "cue published" in one.features]
    if days := {one.value for one in labelled if _RULED_OUT not in one.features}:
        for mention in shown:
            if mention.value not in days and "cue None" in mention.features:
                mention.features.append(_RULED_OUT)


def _declared(clues: Clues, month_first: bool) -> tuple[Mentions, set[datetime.date | None]]:
    """The mentions in JSON-LD and meta tags, and the dates that they give for changes."""
    mentions: Mentions = []
    changes: set[datetime.date | None] = set()
    for index, (rank, item) in enumerate(clues.linked.subjects):
        for name in ("datePublished", "dateCreated", "uploadDate", "datePosted"):
            if name in item and (date := stamp(item[name], month_first)):
                features = [f"json-ld {rank}", f"json-ld {name}", "json-ld later" if mentions and index else "json-ld"]
                mentions.append(Mention(date, date, features + _zone(item[name])))
                break
        if not changes and "dateModified" in item:
            changes.add(stamp(item["dateModified"], month_first))
    for key, value in clues.page.meta.items():
        if not _KEY.search(key) or len(mentions) > 10 or not (date := stamp(value, month_first)):
            continue
        if _OTHER_KEY.search(key):
            changes.add(date)
        elif key in ("article:published_time", "datepublished"):
            mentions.append(Mention(date, date, ["meta", f"meta {key}", *_zone(value)]))
        else:
            mentions.append(Mention(date, date, ["meta", "meta published" if "pub" in key else "meta other"]))
    return mentions, changes


def _zone(value: object) -> list[str]:
    """A time in UTC may fall on another day than the one that the publisher shows."""
    return ["utc"] if isinstance(value, str) and value.endswith(("Z", "+00:00", "+0000")) else []


def _in_scripts(clues: Clues, month_first: bool) -> Mentions:
    """A page that shows no date may have one in the data for its scripts, or in damaged JSON-LD."""
    for script in clues.page.tree.iter_elements("script"):
        text = script.text
        if (match := _IN_SCRIPT.search(text, 0, 20_000)) and (date := stamp(match[1], month_first)):
            return [Mention(date, date, ["script"])]
    return []


def _cue(text: str) -> str | None:
    """The kind of date that a label announces."""
    words = _WORD.findall(text.lower())[-5:]
    wide = not text.isascii()
    for group in _GROUPS:
        if not CUES[group].isdisjoint(words) or (wide and max(text) >= "\u3040" and wide_cues(group).search(text)):
            return group
    return None


def _shown(clues: Clues, month_first: bool, declared: set[datetime.date | None]) -> Mentions:
    """The dates in marked elements and in the lines near the headline and the body's edges."""
    page = clues.page
    marked: dict[int, list[int]] = {}
    for spot in clues.marked[1]:
        marked.setdefault(spot.block, []).append(spot.element)
    for line in clues.lines:
        if line.digits > 4 and (line.size < _PARAGRAPH or -2 < line.block - clues.start < 5):
            marked.setdefault(line.block, [])

    mentions: Mentions = []
    for block in sorted(marked):
        for date, (element, features) in _dates_in(clues, block, marked, month_first, declared).items():
            features += clues.place(block) + clues.markup.around(element, clues.anchor)
            features.append("shown later" if mentions else "shown")
            mark = page.marks.get(element, "")
            if ("dateModified" in mark and "datePublished" not in mark) or clues.is_in_comment(block, features):
                features.append(_RULED_OUT)
            if page.link_sizes[block] > 0.9 * page.sizes[block]:
                features.append("link")
            mentions.append(Mention(date, date, features, block))
    if len({mention.value for mention in mentions}) > 3:
        for mention in mentions:
            mention.features.append("one of many")
    return mentions


def _dates_in(
    clues: Clues, block: int, marked: dict[int, list[int]], month_first: bool, declared: set[datetime.date | None]
) -> dict[datetime.date, tuple[int, list[str]]]:
    """The element and the features of each date in a block's text or in its marked elements' attributes."""
    page = clues.page
    stamps: dict[datetime.date, int] = {}
    for element in marked[block]:
        value = next(filter(None, map(page.nodes[element].attr, ("datetime", "content", "title", "data-time"))), None)
        if date := stamp(value, month_first):
            stamps.setdefault(date, element)
    text = " ".join(clues.text(block).replace(EDGE, " ").split())
    is_paragraph = page.sizes[block] >= _PARAGRAPH
    is_prose = not marked[block] and (
        is_paragraph or (text.endswith(_STOPS) and len(text.encode(errors="ignore")) > 55)
    )
    if is_prose and is_paragraph:
        text = text[:48]

    dated: dict[datetime.date, tuple[int, list[str]]] = {}
    found, stop = find_dates(text, month_first)[:3], 0
    tail = text[found[-1].stop :] if found else ""
    # In Japanese and Korean the cue comes after the date.
    ends_in_cue = 0 < len(tail) < 12 and (len(found) == 1 or is_wide(tail)) and _cue(tail)
    cues_follow = ends_in_cue and not _cue(text[: found[0].start])
    for (date, start, end, swapped), following in zip(found, [*found[1:], None], strict=False):
        label = text[max(stop, start - 50) : start]
        if not label and block and page.sizes[block - 1] < 30 and block - 1 not in marked:
            label = page.text(block - 1)
        cue = _cue(text[end : following.start if following else None] if cues_follow else label)
        if block == clues.headline:
            cue = None
        if swapped and date not in declared and (swapped in stamps or swapped in declared):
            date = swapped
        features = [f"cue {cue}", f"other text {(len(text) - (end - start)).bit_length()}"]
        if _CLOCK.search(text, max(start - 12, 0), end + 16):
            features.append("clock")
        if is_prose:
            features.append("in prose")
        # A sentence's date is an event's, unless it is set off as a dateline or the sentence is about posting.
        is_dateline = start < 30 and _AFTER_DATELINE.match(text, end)
        is_posting = cue == "published" and start < 45 and not clues.start < block < clues.end
        if cue in ("updated", "event") or (is_prose and not is_dateline and not is_posting and not stop):
            features.append(_RULED_OUT)
        if stop:
            features += ["later in line", *([_RULED_OUT] if is_prose and cue != "published" else ())]
        if date in stamps:
            features.append("stamp agrees")
        element = stamps.pop(date, 0) or _element_of(clues, block, text[start:end], marked[block])
        dated.setdefault(date, (element, features))
        stop = end
    for date, element in stamps.items():
        cue = _cue(text[:40])
        features = ["stamp differs" if found else "stamp alone", f"cue {cue}"]
        dated.setdefault(date, (element, features + ([_RULED_OUT] if cue in ("updated", "event") else [])))
    return dated


def _element_of(clues: Clues, block: int, date: str, marked: list[int]) -> int:
    page = clues.page
    for run in range(page.starts[block], min(page.stops[block], page.starts[block] + 60)):
        if date in page.runs[run]:
            return page.run_elements[run]
    return marked[0] if marked else page.owners[block]
