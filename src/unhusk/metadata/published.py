"""The date of publication: candidates from JSON-LD, meta tags, keyword nodes and the address."""

import datetime
import re

from unhusk.metadata import markup
from unhusk.metadata.clues import EDGE, Clues
from unhusk.metadata.cues import CUES, wide_cues
from unhusk.metadata.dates import address_date, find_dates, stamp
from unhusk.metadata.ranking import Mention

type Mentions = list[Mention[datetime.date]]

_KEY = re.compile("date|time|publi|creat|issued")
_OTHER_KEY = re.compile("modif|updat|expir|revis|valid|edit|lastmod|end|start|crawl|access|cache|zone|read|price|comm")
_IN_SCRIPT = re.compile(
    r"""(?:date_?Published|[pP]ublish(?:ed)?_?(?:[dD]ate|[tT]ime|[aA]t)|pub(?:lication)?_?[dD]ate|postedAt)"""
    r"""\\?["']?\s?[:=]\s?\\?["']([^"'\\]{8,40})"""
)
_WORD = re.compile(r"[^\W\d_]+")
_CLOCK = re.compile(r"\d:\d\d")
_GROUPS = ("updated", "event", "published")
_MOST_LINES = 10


def date_mentions(clues: Clues, host: str) -> Mentions:
    """The candidates for the date."""
    page = clues.page
    language = (page.nodes[0].attr("lang") or page.meta.get("og:locale") or "").lower().replace("_", "-")
    month_first = language in ("", "en", "en-us") and len(host.rpartition(".")[2]) != 2
    mentions, changes = _declared(clues, month_first)
    mentions += _shown(clues, month_first, changes)
    if date := address_date(page.url or page.meta.get("og:url", "")):
        mentions.append(Mention(date, date, ["address"]))
    if not mentions:
        mentions = _in_scripts(clues, month_first)

    stated = {mention.value for mention in mentions if mention.block is None}
    mentions = [mention for mention in mentions if mention.value in stated or not _is_ruled_out(mention.features)]
    shown = {mention.value for mention in mentions if mention.block is not None}
    context = "forum" if clues.body.selection.kind == "forum" else "article" if clues.is_article else "other"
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


def _is_ruled_out(features: list[str]) -> bool:
    """Whether a date on the page is that of an update, a comment or something else that its label names."""
    if "cue updated" in features or "cue event" in features or "itemprop modified" in features:
        return True
    return "in a comment" in features


def _declared(clues: Clues, month_first: bool) -> tuple[Mentions, set[datetime.date | None]]:
    """The mentions in JSON-LD and meta tags, and the dates that they give for changes."""
    mentions: Mentions = []
    changes = set()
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


def _shown(clues: Clues, month_first: bool, changes: set[datetime.date | None]) -> Mentions:
    page, anchor = clues.page, clues.anchor
    elements: dict[int, list[int]] = {}
    spots = markup.marked(page, markup.DATE, "time")
    for spot in sorted(spots, key=lambda spot: abs(spot.block - anchor - 3))[:_MOST_LINES]:
        elements.setdefault(spot.block, []).append(spot.element)
    for line in clues.lines:
        if line.digits > 4 and (line.size < 200 or -2 < line.block - clues.start < 5):
            elements.setdefault(line.block, [])

    mentions: Mentions = []
    for block in sorted(elements):
        text = " ".join(clues.text(block).replace(EDGE, " ").split())
        if page.sizes[block] >= 200 and not elements[block]:  # a paragraph may open with a dateline
            text = text[:48]
        dated: dict[datetime.date, tuple[int, list[str]]] = {}
        found, stop = find_dates(text, month_first)[:3], 0
        stamps = {}
        for element in elements[block]:
            node = page.nodes[element]
            value = node.attr("datetime") or node.attr("content") or node.attr("title") or node.attr("data-time")
            if value and (date := stamp(value, month_first)):
                stamps.setdefault(date, element)
        for date, start, end, swapped in found:
            label = text[max(stop, start - 50) : start]
            if not label and block and page.sizes[block - 1] < 30 and block - 1 not in elements:
                label = page.text(block - 1)
            cue = _cue(label) or (_cue(text[end:]) if len(text) - end < 12 and len(found) == 1 else None)
            if block == clues.headline:
                cue = None
            if swapped and (swapped in stamps or swapped in changes or _is_declared(clues, swapped)):
                date = swapped
            features = [f"cue {cue}", f"other text {(len(text) - (end - start)).bit_length()}"]
            if _CLOCK.search(text, max(start - 12, 0), end + 16):
                features.append("clock")
            if page.sizes[block] >= 200:
                features.append("dateline")
            if stop:
                features.append("later in line")
            if date in stamps:
                features.append("stamp agrees")
            element = stamps.pop(date, 0) or _element_of(clues, block, text[start:end], elements[block])
            dated.setdefault(date, (element, features))
            stop = end
        for date, element in stamps.items():
            cue = _cue(text[:40])
            dated[date] = (element, ["stamp differs" if found else "stamp alone", f"cue {cue}"])
        for date, (element, features) in dated.items():
            features += clues.place(block) + clues.markup.around(element, anchor)
            if page.marks.get(element, "").endswith("dateModified") and "datePublished" not in page.marks[element]:
                features.append("itemprop modified")
            is_late = block > clues.start and clues.body.selection.kind != "forum"
            if is_late and "in comment" in features:
                features.append("in a comment")
            features.append("shown" if not mentions else "shown later")
            if page.link_sizes[block] > 0.9 * page.sizes[block]:
                features.append("link")
            mentions.append(Mention(date, date, features, block))
    if len({mention.value for mention in mentions}) > 3:
        for mention in mentions:
            mention.features.append("one of many")
    return mentions


def _is_declared(clues: Clues, date: datetime.date) -> bool:
    values = (clues.linked.text("datePublished"), clues.page.meta.get("article:published_time"))
    return date in map(stamp, values) or date == address_date(clues.page.url or "")


def _element_of(clues: Clues, block: int, date: str, marked: list[int]) -> int:
    page = clues.page
    for run in range(page.starts[block], min(page.stops[block], page.starts[block] + 60)):
        if date in page.runs[run]:
            return page.run_elements[run]
    return marked[0] if marked else page.owners[block]
