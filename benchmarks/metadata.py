"""The accuracy of title, authors and date: `python -m benchmarks.metadata CORPUS [--speed]`.

Each `train-*` page is judged with weights fitted on the other folds' sites, and each `check-*` page with weights fitted
on all of `train-*`.
"""

import argparse
import copy
import time
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import unhusk
from benchmarks.corpus import FOLDS, fold_of, load
from training.metadata import FIELDS, Example, examples_of, fit
from unhusk.metadata.ranking import choose


def without_vectors(example: Example) -> Example:
    """The same titles without their cosines."""
    titles = [copy.copy(mention) for mention in example.mentions["title"]]
    for mention in titles:
        mention.measures = [(name, size) for name, size in mention.measures if not name.startswith("cosine")]
    return Example(example.labels, {"title": titles})


def tally(train: list[Example], check: list[Example], field: str) -> dict[str, Counter[str]]:
    """For each set and group of sets: the pages labelled, answered, right, without a value, and given one anyway."""
    folds = [fit([one for one in train if fold_of(one.labels) != fold], field) for fold in range(FOLDS)]
    whole = fit(train, field)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for group, examples in (("train-*", train), ("check-*", check)):
        for one in examples:
            value, _ = choose(one.mentions[field], folds[fold_of(one.labels)] if examples is train else whole)
            for name in (one.labels["set"], group, "all"):
                if field in one.labels:
                    counts[name].update(labelled=1, answered=bool(value), right=one.is_right(field, value))
                elif one.is_blank(field):
                    counts[name].update(blank=1, filled=bool(value))
    return counts


def report_accuracy(corpus: Path) -> None:
    train, check = examples_of(load(corpus, "train-*")), examples_of(load(corpus, "check-*"))
    columns = {field: tally(train, check, field) for field in FIELDS}
    plain = [[without_vectors(one) for one in examples] for examples in (train, check)]
    columns["title without vectors"] = tally(*plain, "title")
    groups = ["train-*", "check-*", "all"]
    print("| set | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for name in [*sorted(set(columns["title"]) - set(groups)), *groups]:
        counts = [column[name] for column in columns.values()]
        cells = [
            f"{one['right'] / one['labelled']:.3f} ({one['labelled']:,})" if one["labelled"] else "" for one in counts
        ]
        print(f"| {name} | " + " | ".join(cells) + " |")
    for field in FIELDS[1:]:
        one = columns[field]["all"]
        print(f"{field}: precision {one['right'] / one['answered']:.3f}", end="; ")
        print(f"a value on {one['filled']} of the {one['blank']} pages whose labellers found none")


def report_speed(corpus: Path, pages: int) -> None:
    """CPU time of each field, once the earlier ones are known. The first page pays for imports and tables."""
    spent: Counter[str] = Counter()
    fields = ("text", "title", "authors", "date", "language", "image", "next_page", "source", "comments")
    count = 0
    for count, labelled in enumerate(islice(load(corpus), 0, 8 * pages, 8)):
        document = unhusk.extract(labelled["html"], labelled["url"])
        for field in fields:
            start = time.process_time()
            getattr(document, field)
            spent[field if count else f"{field}, first"] += time.process_time() - start
    print("| field | ms a page | ms for the first page |\n|---|---|---|")
    for field in fields:
        print(f"| {field} | {1000 * spent[field] / max(count, 1):.3f} | {1000 * spent[f'{field}, first']:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the accuracy or the speed of metadata.")
    parser.add_argument("corpus", type=Path, help="a folder of train-*.jsonl.zst and check-*.jsonl.zst")
    parser.add_argument("--speed", action="store_true", help="time each field instead")
    parser.add_argument("--pages", type=int, default=400, help="the number of pages to time")
    arguments = parser.parse_args()
    if arguments.speed:
        report_speed(arguments.corpus, arguments.pages)
    else:
        report_accuracy(arguments.corpus)


if __name__ == "__main__":
    main()
