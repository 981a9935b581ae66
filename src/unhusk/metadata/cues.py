"""The cue words of `data/cues.txt`."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"


def _read() -> dict[str, frozenset[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for line in (DATA / "cues.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            group, _, words = line.partition(":")
            groups[group] += words.split()
    return {group: frozenset(words) for group, words in groups.items()}


CUES = _read()
MONTHS = {name: month for month in range(1, 13) for name in CUES[str(month)]}


def is_wide(text: str) -> bool:
    """Whether the text has a Chinese, Japanese or Korean character. Those are not set apart by spaces or capitals."""
    return not text.isascii() and max(text) >= "\u3040" and any("\u3040" <= letter <= "\ud7a3" for letter in text)


@cache
def wide_cues(*groups: str) -> re.Pattern[str]:
    """A pattern for the groups' Chinese, Japanese and Korean words, longest first."""
    words = sorted({word for group in groups for word in CUES[group] if word >= "\u3040"})
    return re.compile("|".join(sorted(words, key=len, reverse=True)))
