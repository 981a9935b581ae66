"""Set a labelled page's own lines in a new, plain layout.

The corpus is mostly long English pages from large sites. These copies add what it lacks: short stories, layout tables,
paragraphs made of line breaks, lists and one-line sections in the body, and a disclaimer that outweighs it.
"""

import random
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from unhusk.page.model import Page
from unhusk.select.lexicon import GROUPS
from unhusk.select.wording import Wording

_NAMES = {
    "menu": "menu nav top header topbar head links",
    "column": "main col-left container left primary wrapper col-8",
    "body": "content article-content entry-content post text story article detail con txt rich_text",
    "side": "sidebar side right widget related hot box",
    "notice": "disclaimer statement copyright notice legal tips declare",
    "tools": "share tools actions pager pages toolbar edit",
    "footer": "footer foot bottom copyright",
    "post": "post reply item thread-post",
    "comments": "comments comment-list comments-area responses discussion",
    "comment": "comment comment-item comment-body",
    "user": "profile author user poster",
}
_NEUTRAL = ["", "", "flex gap-2", "px-4 text-sm", "w-full", "css-1x2y3z", "box1", "clearfix", "grid", "mt-4 border-t"]
_SEMANTIC = {"menu": "header", "column": "main", "body": "article", "side": "aside", "footer": "footer"}
_LEGAL = 1 << GROUPS.index("legal")
_PROMOTION = 1 << GROUPS.index("join")


@dataclass(slots=True)
class Lines:
    """A page's lines, sorted by the part that they can play."""

    title: str
    body: list[str]
    links: list[str]
    teasers: list[str]
    legal: list[str]
    promotions: list[str]


def lines_of(page: Page, wording: Wording, shares: NDArray[np.float32]) -> Lines:
    lines = Lines(page.text(wording.headline) if wording.headline >= 0 else page.title, [], [], [], [], [])
    vocabulary = wording.vocabulary
    for block, share in enumerate(shares):
        text = page.text(block)
        size = len(text.encode())
        cues = np.bitwise_or.reduce(vocabulary.groups[vocabulary.ids[slice(*vocabulary.offsets[block : block + 2])]])
        if share > 0.9:
            lines.body.append(text)
        elif share < 0.1 and size < 1500:
            if page.link_sizes[block] == page.sizes[block]:
                if size < 120:
                    (lines.links if size < 25 else lines.teasers).append(text)
            elif size > 25 and cues & (_LEGAL | _PROMOTION):
                (lines.legal if cues & _LEGAL else lines.promotions).append(text)
    return lines


class Composer:
    """Writes one page. `body` collects the lines that it has set as body."""

    def __init__(self, lines: Lines, rng: random.Random) -> None:
        self.lines, self.rng = lines, rng
        self.style = rng.choice(("named", "named", "semantic", "neutral", "table"))
        self.body: set[str] = set()

    def page(self, forum: bool) -> str:
        rng, lines = self.rng, self.lines
        site = self._pick(lines.links)
        menu = self._links(lines.links, rng.randint(3, 9))
        side = f"<{(tag := rng.choice(('h3', 'h4', 'b', 'div')))}>{self._pick(lines.links)}</{tag}>"
        side += self._links(lines.teasers, rng.randint(2, 7))
        side += self._maybe(0.7, self._notice(lines.promotions, 1))
        footer = self._notice(lines.legal, rng.choice((1, 1, 2))) + self._maybe(0.3, self._links(lines.links, 3))
        heading = rng.choice(("h1", "h1", "h1", "h2", "div"))
        column = f"<{heading}>{escape(lines.title)}</{heading}>" + (self._posts() if forum else self._story())
        if self.style == "table":
            cells = [f"<td>{column}</td>", f"<td>{side}</td>"][:: rng.choice((1, -1))]
            whole = f"<table><tr><td>{menu}</td></tr><tr>{''.join(cells)}</tr><tr><td>{footer}</td></tr></table>"
        else:
            middle = "".join([self._box("column", column), self._box("side", side)][:: rng.choice((1, 1, -1))])
            whole = self._box("menu", menu) + rng.choice(("{}", "<div>{}</div>")).format(middle)
            whole += self._box("footer", footer)
        return f"<title>{escape(lines.title)}{self._maybe(0.8, ' | ' + site)}</title><body>{whole}"

    def _pick(self, pool: list[str]) -> str:
        return escape(self.rng.choice(pool))

    def _maybe(self, chance: float, html: str) -> str:
        return html if self.rng.random() < chance else ""

    def _box(self, part: str, html: str) -> str:
        if self.style == "semantic" and part in _SEMANTIC:
            return f"<{_SEMANTIC[part]}>{html}</{_SEMANTIC[part]}>"
        names = _NAMES[part].split() if self.style in ("named", "semantic") else _NEUTRAL
        return f'<div class="{self.rng.choice(names)}">{html}</div>'

    def _links(self, pool: list[str], count: int) -> str:
        each = self.rng.choice(("<li>{}</li>", "<li>{}</li>", "<div>{}</div>", "{} ", "{} | ", "{}<br>"))
        items = "".join(each.format(f"<a>{self._pick(pool)}</a>") for _ in range(count))
        return f"<ul>{items}</ul>" if "li" in each else f"<div>{items}</div>"

    def _notice(self, pool: list[str], count: int) -> str:
        text = " ".join(self._pick(pool) for _ in range(count))
        return self.rng.choice(("<p>{}</p>", "<div>{}</div>", "<div><font>{}</font></div>")).format(text)

    def _own(self, text: str) -> str:
        self.body.add(" ".join(text.split()))
        return escape(text)

    def _linked(self, text: str, share: float) -> str:
        """A line with about this share of it in short links."""
        self._own(text)
        step = 3 if len(text.encode()) > 2 * len(text) else 9
        pieces = [escape(text[start : start + step]) for start in range(0, len(text), step)]
        return pieces[0] + "".join(f"<a>{piece}</a>" if self.rng.random() < share else piece for piece in pieces[1:])

    def _paragraphs(self, count: int) -> list[str]:
        """Consecutive lines, some cut down to a sentence or two."""
        pool = [line for line in self.lines.body if len(line.encode()) > 40] or self.lines.body
        start, limit = self.rng.randrange(max(len(pool) - count, 1)), self.rng.choice((60, 150, 300, 2000))
        cut = []
        for line in pool[start : start + count]:
            head = line.encode()[:limit].decode(errors="ignore")
            cut.append(line if head == line else head.rstrip() + line[-1])
        return cut

    def _fragment(self) -> str:
        """A few words of the body, as an item, a cell or a heading."""
        line = self.rng.choice(self.lines.body).encode()
        start = self.rng.randrange(max(len(line) - 20, 1))
        return self._own(line[start : start + self.rng.randint(8, 45)].decode(errors="ignore").strip(" ,.，。"))

    def _inset(self) -> str:
        whole, each = self.rng.choice(
            (
                ("<ul>{}</ul>", "<li>{}</li><li>{}</li>"),
                ("<ol>{}</ol>", "<li>{}</li><li>{}</li>"),
                ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
                ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
                ("<blockquote>{}</blockquote>", "<p>{}</p><p>{}</p>"),
            )
        )
        rows = [[self._fragment(), self._fragment()] for _ in range(self.rng.randint(1, 3))]
        return whole.format("".join(each.format(*row) for row in rows))

    def _story(self) -> str:
        rng = self.rng
        each = rng.choice(
            ("<p>{}</p>",) * 5 + ("{}<br><br>", "{}<br>", "<div>{}</div>", "<section><p><span>{}</span></p></section>")
        )
        short = "<section><span>{}</span></section>" if "section" in each else each
        linked = rng.choice((0, 0, 0, 0.15, 0.5))
        parts = [each.format(self._linked(line, linked)) for line in self._paragraphs(rng.choice((2, 3, 3, 4, 5, 8)))]
        for _ in range(rng.choice((0, 0, 1, 2))):
            parts.insert(rng.randint(1, len(parts)), self._inset())
        heading = "<h3>{}</h3>"
        if rng.random() < (0.5 if linked else 0.05):  # as in a wiki
            heading = f"<div>{heading}<a>{self._pick(self.lines.links).replace('{', '').replace('}', '')}</a></div>"
        for _ in range(rng.choice((0, 0, 1, 2))):
            parts.insert(rng.randint(1, max(len(parts) - 1, 1)), heading.format(self._fragment()))
        if rng.random() < (0.6 if "section" in each or "br" in each else 0.1):
            verse = [short.format(self._fragment()) for _ in range(rng.randint(1, 3))]
            at = rng.choice((0, len(parts)))
            parts[at:at] = verse
        lead = f"<div><p>{self._own(rng.choice(self.lines.body)[:200])}</p></div>" if rng.random() < 0.12 else ""
        tools = [self._maybe(0.25, self._box("tools", self._links(self.lines.links, rng.randint(1, 3)))) for _ in "123"]
        story = "".join(parts) + tools[0]
        story = lead + tools[1] + (self._box("body", story) if rng.random() < 0.75 else story) + tools[2]
        story += self._maybe(0.3, self._box("notice", self._notice(self.lines.legal, rng.randint(1, 5))))
        return story + self._maybe(0.25 if self.style in ("named", "semantic") else 0, self._comments())

    def _comments(self) -> str:
        """Remarks made of the second halves of the page's lines."""
        rng = self.rng
        frame = self._box("comment", self._box("user", "<a>{}</a>") + "<p>{}</p>" + self._maybe(0.5, "<a>{}</a>"))
        remarks = [line[len(line) // 2 :][:300] for line in rng.choices(self.lines.body, k=rng.randint(1, 4))]
        links = self.lines.links
        thread = "".join(frame.format(self._pick(links), escape(text), self._pick(links)) for text in remarks)
        return self._box("comments", self._maybe(0.7, f"<h3>{self._pick(links)}</h3>") + thread)

    def _posts(self) -> str:
        rng, posts = self.rng, []
        frame = self._box("post", self._box("user", "<a>{}</a>") + self._box("body", "<p>{}</p>") + "{}")
        tools = self._box("tools", self._links(self.lines.links, 2))
        for line in self._paragraphs(rng.randint(2, 8)):
            text = self._fragment() if posts and rng.random() < 0.2 else self._own(line)
            posts.append(frame.format(self._pick(self.lines.links), text, tools))
        return "".join(posts)
