"""Learn a template from sample pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Protocol

from unhusk.errors import UnhuskError
from unhusk.options import Options
from unhusk.page.decode import decode
from unhusk.page.walk import read
from unhusk.site.leaves import read_leaves
from unhusk.site.names import names_of, step_of
from unhusk.site.outline import Node
from unhusk.site.template import Template


class Served(Protocol):
    """A page with the HTTP header that names its charset."""

    @property
    def content(self) -> bytes | str: ...
    @property
    def content_type(self) -> str | None: ...


def learn(pages: Iterable[bytes | str | Served], options: Options | None = None) -> Template:
    """Learn a site's template from two or more of its pages."""
    options = options or Options()
    sources = set()
    for page in pages:
        content, kind = (page, None) if isinstance(page, bytes | str) else (page.content, page.content_type)
        sources.add(decode(content, kind, options.max_bytes).html)
    samples = [read(html, None, options.drop) for html in sorted(filter(None, sources))]
    if len(samples) < 2:
        raise UnhuskError(f"learning needs at least two different pages of one site, and got {len(samples)}")
    leaves = [read_leaves(page) for page in samples]
    names = Counter(name for tree in leaves for name in {name for markup in tree.markup for name in names_of(markup)})
    stable = {name for name, count in names.items() if count > 1}
    counts: defaultdict[tuple[str, ...], Counter[int]] = defaultdict(Counter)
    texts: dict[int, str] = {}
    for page, tree in zip(samples, leaves, strict=True):
        paths: list[tuple[str, ...]] = []
        for parent, markup in zip(tree.parents, tree.markup, strict=True):
            paths.append((*(paths[parent] if paths else ()), step_of(markup, stable)))
            counts[paths[-1]].update(())
        marks = tree.prints.tolist()
        texts |= {mark: page.text(block)[:40] for block, mark in enumerate(marks)}
        for path, mark in {(paths[node], mark) for node, mark in zip(tree.nodes.tolist(), marks, strict=True)}:
            counts[path][mark] += 1
    nodes = []
    for path, seen in sorted(counts.items()):
        repeats = tuple(sorted((mark, texts[mark]) for mark, count in seen.items() if count > 1))
        nodes.append(Node(len(path) - 1, path[-1], len(repeats) < len(seen), bool(repeats), repeats=repeats))
    return Template(len(samples), None, 1, tuple(nodes))
