"""Spell out paths, using only those class names and ids that a site keeps from page to page."""

import re
from collections import Counter
from collections.abc import Iterable

import cython

from unhusk.site.leaves import Leaves, Markup

# Templates store paths, so a change to how they are spelled needs a new version of the file format.
NAMED_STEPS = 2
"""A path reaches back over this many elements with names, so that a change further up the tree leaves it alone."""
MAX_STEPS = 6
MAX_NAMES = 4
"""A step keeps this many names, the first ones in the markup."""
LONGEST = 80
STABLE_SHARE = 0.25
_STEM = re.compile(r"[.#][^\W\d_]{2,30}+(?:[-_]{1,2}+[^\W\d_]{1,30}+(?![^-_])){0,5}+[-_]")
_NAME = re.compile(r"[.#][^.# ]+")


@cython.cfunc
def _names(markup: Markup) -> list[str]:
    """An element's ids and class names, as `#id` and `.class`."""
    names: list[str] = []
    name: str
    for sign, text in (("#", markup[2]), (".", markup[1])):
        for name in text.split():
            if "." in name or "#" in name:
                name = name.replace(".", "_").replace("#", "_")
            names.append(sign + name)
    return names


@cython.cfunc
def _stem(name: str) -> str:
    """What generated names have in common: `.story-*` for `.story-8f3a`."""
    found = _STEM.match(name)
    return found[0] + "*" if found else ""


def stable_names(pages: list[Leaves]) -> set[str]:
    """The names and stems that two or more of the pages use, and a good share of them."""
    known: dict[Markup, list[str]] = {}
    counts: Counter[str] = Counter()
    for page in pages:
        used: set[str] = set()
        for markup in page.markup:
            if (names := known.get(markup)) is None:
                names = known[markup] = _names(markup)
            used.update(names)
        counts.update(used)
    needed = max(2, STABLE_SHARE * len(pages))
    stable = {name for name, count in counts.items() if count >= needed}
    stems: Counter[str] = Counter()
    for name, count in counts.items():
        if count < needed and (stem := _stem(name)):
            stems[stem] += count
    stable.update([stem for stem, count in stems.items() if count >= needed])
    return {name for name in stable if len(name) <= LONGEST}


def names_in(paths: Iterable[str]) -> set[str]:
    """The names and stems that the paths mention."""
    return set(_NAME.findall(" ".join(paths)))


@cython.cfunc
def _kept_names(markup: Markup, stable: set[str]) -> str:
    """The stable names in sorted order, or failing those the stable stems."""
    names: list[str] = _names(markup)
    kept: list[str] = [name for name in names if name in stable]
    if not kept:
        kept = [stem for name in names if (stem := _stem(name)) in stable]
    return "".join(sorted(set(kept[:MAX_NAMES])) if len(kept) > 1 else kept)


def spell(leaves: Leaves, stable: set[str], steps: dict[Markup, tuple[str, bool]]) -> dict[int, str]:
    """The path of each node that has a leaf. `steps` is a cache that pages may share."""
    parents: list[int] = leaves.parents
    markups: list[Markup] = leaves.markup
    paths: dict[int, str] = dict.fromkeys(leaves.nodes.tolist(), "")
    for tip in paths:
        node: cython.Py_ssize_t = tip
        named: cython.int = 0
        trail: list[str] = []
        while node >= 0 and named < NAMED_STEPS and len(trail) < MAX_STEPS:
            markup = markups[node]
            if (step := steps.get(markup)) is None:
                names = _kept_names(markup, stable)
                step = steps[markup] = (markup[0][:LONGEST] + names, bool(names))
            trail.append(step[0])
            named += step[1]
            node = parents[node]
        trail.reverse()
        paths[tip] = " > ".join(trail)
    return paths
