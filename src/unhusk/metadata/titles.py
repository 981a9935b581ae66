"""The headline: candidates from the page's headings and its declared titles."""

import cython
import numpy as np

from unhusk.metadata.clues import Clues
from unhusk.metadata.ranking import Mention
from unhusk.metadata.site import SEPARATOR, Site
from unhusk.metadata.text import declared, key_of, tidy
from unhusk.metadata.vectors import Vectors
from unhusk.page.roles import HEADING
from unhusk.page.words import scan_texts

LONGEST = 300
_BODY_WORDS = 300
"""The body's embedding is that of its first words."""


class _Candidates:
    """One mention for each distinct wording."""

    def __init__(self, clues: Clues, site: Site) -> None:
        self.clues, self.site = clues, site
        self.found: dict[str, Mention[str]] = {}

    def add(self, text: str, features: list[str], block: int | None = None) -> None:
        if not (key := key_of(text)) or len(text) > 2 * LONGEST:
            return
        if (mention := self.found.get(key)) is None:
            self.found[key] = Mention(text, key, features, block)
        elif block is None:
            mention.features += features if mention.block is None else [*features, "confirmed"]
        else:
            mention.features.append("shown twice")

    def add_block(self, block: int) -> None:
        clues = self.clues
        page = clues.page
        box = page.boxes[block]
        while box and not page.flags[box] & HEADING and len(page.blocks_in(page.parents[box])) < 4:
            box = page.parents[box]
        if not page.flags[box] & HEADING:
            box = page.boxes[block]
        tag = page.tags[box] if page.flags[box] & HEADING else "plain"
        features = ["shown", tag, *clues.markup.around(page.owners[block], clues.start), *clues.place(block)[1:]]
        if block == clues.headline:
            features.append("likeliest block")
        if page.link_sizes[block]:
            features.append("link")
        text = tidy(page.text(block)).rstrip("¶#§🔗 ") if page.link_sizes[block] else tidy(page.text(block))
        for separator in SEPARATOR.finditer(text, 1):
            if self.site.is_name(key_of(text[separator.end() :])):
                text = text[: separator.start()]
                break
        lines = page.blocks_in(box)
        if tag != "plain" and 1 < len(lines) < 4:
            whole = tidy(" ".join([page.text(line) for line in lines]))
            if block == lines[0] or key_of(whole) not in self.found:
                self.add(whole, [*features, "lines joined"], block)
            features.append(
                "longest line" if page.sizes[block] == max(page.sizes[lines.start : lines.stop]) else "line"
            )
        elif tag != "plain" and page.stops[block] - page.starts[block] > 1:
            runs = [run for run in page.runs[page.starts[block] : page.stops[block]] if run.strip()]
            if len(runs) > 1:
                self.add(text, [*features, "several runs"], block)
                self.add(tidy(max(runs, key=len)), [*features, "longest run"], block)
                return
        self.add(text, features, block)

    def add_declared(self, text: str, sources: list[str]) -> None:
        """Add a title and its cuts: without the site's name, and without more of its first or last parts."""
        spans, start = [], 0
        for separator in SEPARATOR.finditer(text):
            spans.append((start, separator.start()))
            start = separator.end()
        spans = [span for span in (*spans, (start, len(text))) if span[0] < span[1]][:7]
        keys = [key_of(text[start:stop]) for start, stop in spans]
        first, last = 0, len(spans)
        for count in range(len(spans) - 1, 0, -1):  # a name may hold a separator itself
            if self.site.is_name("".join(keys[count:])) or self.site.is_name(keys[count]):
                last = count
        if last == len(spans) > 1 and self.site.is_name(keys[0]):
            first = 1
        named = last - first < len(spans)
        if not named and ": " in text and self.site.is_name(key_of(name := text.partition(": ")[0])):
            spans[0], named = (len(name) + 2, spans[0][1]), True
        if self.site.is_home and last - first < len(spans):
            self.add(text[slice(*spans[0 if first else last])], ["site's name"])
        longest = max(range(first, last), key=lambda part: len(keys[part]), default=0)
        cuts = {(first, stop) for stop in range(first + 1, last + 1)} | {(start, last) for start in range(first, last)}
        for start, stop in sorted(cuts | {(longest, longest + 1)} if spans else ()):
            if start == first and stop == last:
                shape = "whole" if stop - start == 1 else "uncut"
            else:
                shape = "head" if start == first else "tail"
            features = [f"{source} {shape}" for source in sources]
            if shape != "whole":
                features.append(f"{shape}, site {'removed' if named else 'not found'}")
                if not start <= longest < stop:
                    features.append("lacks longest part")
                if stop < last:
                    features.append(f"cut at {_kind(text[spans[stop - 1][1] : spans[stop][0]])}")
                    if text[spans[stop][0]].islower() and "." not in text[slice(*spans[stop])]:
                        features.append("cut before lower case")
                    if self.site.resembles(keys[stop]):
                        features.append("cut before site")
                for part in range(start + 1, stop):
                    features.append(f"holds {_kind(text[spans[part - 1][1] : spans[part][0]])}")
                    if self.site.resembles(keys[part]):
                        features.append("holds site")
            self.add(text[spans[start][0] : spans[stop - 1][1]].strip(), features)


def _kind(separator: str) -> str:
    return "dash" if separator.strip() in ("-", "–", "—", "——") else "bar"


def _blocks(clues: Clues) -> list[int]:
    """The likeliest block, the first `<h1>`s, the headings over the body, and the blocks most like the title."""
    page = clues.page
    tags: list[str] = page.tags
    flags: list[int] = page.flags
    boxes: list[int] = page.boxes
    parents: list[int] = page.parents
    overlap: cython.float[:, ::1] = clues.wording.overlap
    start: cython.Py_ssize_t = clues.start
    tops: list[int] = []
    headings: list[int] = []
    alike: list[tuple[float, int]] = []
    block: cython.Py_ssize_t
    for block in range(min(len(boxes), clues.end + 20)):
        box: cython.Py_ssize_t = boxes[block]
        if tags[box] == "h1" or tags[parents[box]] == "h1":
            tops.append(block)
        elif start - 15 <= block <= start + 1 and flags[box] & HEADING:
            headings.append(block)
        elif overlap[block, 0] > 0.75 and overlap[block, 1] > 0.3 and block < start + 10:
            alike.append((-overlap[block, 0] * overlap[block, 1], -block))
    blocks = [clues.headline, *tops[:4], *headings[:-3:-1], *[-later for _, later in sorted(alike)[:1]]]
    if not tops and start < len(boxes) and page.sizes[start] < 80:
        blocks.append(start)
    return [block for block in dict.fromkeys(blocks) if block >= 0 and page.sizes[block] < LONGEST]


def _agreed(clues: Clues, site: Site, titles: list[str]) -> str | None:
    """The text of an `<h1>` that every declared title starts with. Then there is nothing to rank."""
    page, block = clues.page, clues.headline
    if block < 0 or page.tags[page.boxes[block]] != "h1" or not titles:
        return None
    text = tidy(page.text(block))
    for title in titles:
        if title == text:
            continue
        separator = SEPARATOR.match(title, len(text)) if title.startswith(text) else None
        if not separator or not site.resembles(key_of(title[separator.end() :])):
            return None
    return None if site.resembles(key_of(text)) or SEPARATOR.search(text) else text


def title_mentions(clues: Clues, site: Site, vectors: Vectors | None) -> list[Mention[str]]:
    """The candidates for the title. Without `vectors` they lack their cosines."""
    page, candidates = clues.page, _Candidates(clues, site)
    meta = page.meta
    product = clues.linked.product
    titles = {
        "headline": clues.linked.text("headline") or (declared(product.get("name")) if product else ""),
        "og": declared(meta.get("og:title") or meta.get("twitter:title")),
        "meta": declared(meta.get("citation_title") or meta.get("articletitle") or meta.get("dc.title")),
        "title": declared(page.title),
    }
    sources: dict[str, list[str]] = {}
    for source, text in titles.items():
        if text:
            sources.setdefault(text, []).append(source)
    if agreed := _agreed(clues, site, list(sources)):
        return [Mention(agreed, agreed, [], clues.headline)]
    for block in _blocks(clues):
        candidates.add_block(block)
    for text, names in sources.items():
        candidates.add_declared(text, names)

    mentions = list(candidates.found.values())
    if not site.is_home:
        mentions = [mention for mention in mentions if not site.is_name(str(mention.key))] or mentions
    # A heading that a declared title repeats is whole, whatever dashes it holds.
    wholes = [
        str(mention.key) for mention in mentions if "confirmed" in mention.features and "plain" not in mention.features
    ]
    mentions = [one for one in mentions if one.block is not None or not any(str(one.key) in whole for whole in wholes)]
    context = "home" if site.is_home else "article" if clues.is_article else "other"
    keys = {source: key_of(text) for source, text in titles.items() if text}
    shown = [str(mention.key) for mention in mentions if "h1" in mention.features]
    for mention in mentions:
        key, features = str(mention.key), mention.features
        features.append(f"length {min(len(key.encode()), 160).bit_length()}")
        features.append(f"{context} {'h1' if 'h1' in features else 'declared' if mention.block is None else 'shown'}")
        if site.resembles(key):
            features.append("resembles site, home" if site.is_home else "resembles site")
        if mention.value.endswith("."):
            features.append("full stop")
        if mention.value.endswith(("...", "…")):
            features.append("ellipsis")
        if mention.value.count("(") != mention.value.count(")"):
            features.append("open bracket")
        if mention.block is not None:
            inside, share = clues.wording.overlap[mention.block, :2].tolist()
            mention.measures = [("words in title", inside), ("share of title", share)]
            if "h1" in features:
                features.append(f"h1 length {min(len(key.encode()), 160).bit_length()}")
        if mention.block is None:
            if not shown:
                features.append("page lacks h1")
            elif any(key in other for other in shown):
                features.append("inside h1")
            elif any(other in key for other in shown):
                features.append("around h1")
        else:
            features += [f"inside {source}" for source, whole in keys.items() if key in whole]
            if "h1" in features and len(shown) > 1:
                features.append("first of several h1" if key == shown[0] else "later h1")
        mention.features = list(dict.fromkeys(features))
    if vectors is not None and len(mentions) > 1:
        _compare(clues, mentions, vectors)
    return mentions


def _compare(clues: Clues, mentions: list[Mention[str]], vectors: Vectors) -> None:
    """Give each candidate its cosines with the body and with `<title>`."""
    words = scan_texts([*[mention.value for mention in mentions], clues.page.title[:LONGEST]])
    body = clues.body
    text, edges = body.wording.words.hashes, body.wording.words.offsets
    parts = [text[edges[block] : edges[block + 1]] for block in body.kept[:12]]
    hashes = np.concatenate([words.hashes, *parts])[: len(words.hashes) + _BODY_WORDS]
    embedded = vectors.embed(hashes, np.array([*words.offsets.tolist(), len(hashes)], np.intc))
    for mention, (to_title, to_body) in zip(mentions, (embedded[:-2] @ embedded[-2:].T).tolist(), strict=True):
        kind = "declared" if mention.block is None else "shown"
        mention.measures = [*mention.measures, ("cosine with body", to_body), (f"cosine with title, {kind}", to_title)]
