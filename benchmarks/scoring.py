"""The accuracy figures. docs/benchmarks.md defines them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from benchmarks.corpus import Labelled

_WIDE = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_WIDE}]|[^\\W{_WIDE}]+")


def words(text: str) -> list[str]:
    """Lower-cased words. Each Han or kana character is one."""
    return _WORD.findall(text.lower())


def page_f1(text: str, page: Labelled) -> float:
    """Bag-of-words F1. A leading headline that the label leaves out costs nothing."""
    wanted, title = words(page["text"]), words(page.get("title", ""))
    first, _, rest = text.strip().partition("\n")
    found = words(rest if title and words(first) == title != wanted[: len(title)] else text)
    if not found and not wanted:
        return 1.0
    return 2 * (Counter(found) & Counter(wanted)).total() / (len(found) + len(wanted))


def text_scores(results: Iterable[tuple[Labelled, str]]) -> dict[str, float]:
    """Mean F1 for each set and each kind of page in wcxb, and F1 over all snippets."""
    scores = defaultdict(list)
    found = wrong = 0
    for page, text in results:
        if "text" in page:
            f1 = page_f1(text, page)
            scores[page["set"]].append(f1)
            if page["set"] == "wcxb":
                scores[f"wcxb/{page['kind']}"].append(f1)
        else:
            flat = " ".join(text.split())
            has, lacks = ([" ".join(part.split()) in flat for part in page.get(key, ())] for key in ("has", "lacks"))
            found += has.count(True)
            wrong += has.count(False) + lacks.count(True)
    table = {name: fmean(values) for name, values in sorted(scores.items())}
    return table | ({"snippets": 2 * found / (2 * found + wrong)} if found + wrong else {})


def metadata_scores(results: Iterable[tuple[Labelled, Mapping[str, str | None]]]) -> dict[str, float]:
    """The share of labelled pages whose `title`, `author` and `date` have exactly the label's words."""
    right = defaultdict(list)
    for page, fields in results:
        for name in ("title", "author", "date"):
            if name in page:
                right[name].append(sorted(words(fields.get(name) or "")) == sorted(words(page[name])))
    return {name: fmean(values) for name, values in right.items()}
