"""One step of a path: a tag, with those of its class names and ids that a site uses again and again."""

import re
from collections import Counter
from collections.abc import Container

import cython

from unhusk.site.leaves import Markup

MAX_NAMES = cython.declare(cython.int, 4)
"""A step keeps this many names, the first ones in the markup."""
LONGEST = cython.declare(cython.int, 80)
STABLE_SHARE = 0.25
_STEM = re.compile(r"[.#][^\W\d_]{2,30}+(?:[-_]{1,2}+[^\W\d_]{1,30}+(?![^-_])){0,5}+[-_]")


def names_of(markup: Markup) -> list[str]:
    """An element's ids and class names, as `#id` and `.class`."""
    names: list[str] = ["#" + name for name in markup[2].split()]
    names += ["." + name for name in markup[1].split()]
    return names


def stem(name: str) -> str | None:
    """What generated names have in common: `.story-*` for `.story-8f3a`."""
    found = _STEM.match(name)
    return found[0] + "*" if found else None


def stable_names(pages: list[list[Markup]]) -> set[str]:
    """The names and stems that two or more of the pages use, and a good share of them."""
    names: dict[Markup, list[str]] = {}
    counts: Counter[str] = Counter()
    for page in pages:
        used: set[str] = set()
        for markup in page:
            if (found := names.get(markup)) is None:
                found = names[markup] = names_of(markup)
            used.update(found)
        counts.update(used)
    needed = max(2, STABLE_SHARE * len(pages))
    stems: Counter[str] = Counter()
    for name, count in counts.items():
        if count < needed and (start := stem(name)):
            stems[start] += count
    return {name for name, count in (counts | stems).items() if count >= needed and len(name) <= LONGEST}


def step_of(markup: Markup, stable: Container[str]) -> str:
    """The tag and its stable names in sorted order, joined by spaces."""
    if not markup[1] and not markup[2]:
        return markup[0][:LONGEST]
    names = names_of(markup)
    kept: list[str] = [name for name in names if name in stable]
    if not kept:
        kept = [start for name in names if (start := stem(name)) and start in stable]
    return " ".join([markup[0][:LONGEST], *sorted(set(kept[:MAX_NAMES]))])
