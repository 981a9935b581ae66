"""Site mode: its accuracy on hosts with ten labelled pages or more, and what learning and applying a template cost."""

import argparse
import resource
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import unhusk
from benchmarks.corpus import Labelled, load
from benchmarks.scoring import page_f1

type Hosts = dict[str, list[Labelled]]

SAMPLE_COUNTS = (2, 3, 5, 10)
WAYS: dict[str, dict[str, Any]] = {
    "template": {},
    "paths": {"method": "paths"},
    "first set": {"method": "paths", "options": unhusk.Options(first_set_only=True)},
}


def hosts_of(corpus: Path, pattern: str, least: int) -> Hosts:
    """The labelled pages of each host that has enough, in an order that owes nothing to their dates or layouts."""
    hosts = defaultdict(list)
    for page in load(corpus, pattern):
        if page.get("text"):
            hosts[page.get("host") or page["site"]].append(page)
    return {
        host: sorted(pages, key=lambda page: zlib.crc32(str(page["id"]).encode()))
        for host, pages in sorted(hosts.items())
        if len(pages) >= least
    }


def halves(pages: list[Labelled]) -> Iterator[tuple[unhusk.Template, list[Labelled]]]:
    """Each half's template with the other half, so that every page is scored once, by a template that never saw it."""
    for start in (0, 1):
        yield unhusk.learn(page["html"] for page in pages[start::2]), pages[1 - start :: 2]


def f1(page: Labelled, **arguments: Any) -> float:
    return page_f1(unhusk.extract(page["html"], **arguments).text, page)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def accuracy(title: str, hosts: Hosts) -> None:
    """Mean F1 for each host. Under `foreign`, each page is read with the template of every other host in turn."""
    splits = {host: list(halves(pages)) for host, pages in hosts.items()}
    table: dict[str, dict[str, list[float]]] = {host: defaultdict(list) for host in hosts}
    for host, scores in table.items():
        others = [split[0][0] for other, split in splits.items() if other != host]
        for template, pages in splits[host]:
            for page in pages:
                scores["auto"].append(f1(page))
                for way, arguments in WAYS.items():
                    scores[way].append(f1(page, template=template, **arguments))
                scores["foreign"].append(fmean([f1(page, template=other) for other in others] or scores["auto"][-1:]))
                scores["fits"].append(bool(unhusk.extract(page["html"], template=template).template_fits))
    columns = ("auto", *WAYS, "foreign", "fits")
    header(title, "host", "pages", *columns)
    means = {host: {name: fmean(scores[name]) for name in columns} for host, scores in table.items()}
    for host in hosts:
        row(host, len(hosts[host]), *means[host].values())
    overall = {
        "mean of pages": {name: fmean(f for scores in table.values() for f in scores[name]) for name in columns},
        "mean of hosts": {name: fmean(mean[name] for mean in means.values()) for name in columns},
    }
    for name, mean in overall.items():
        row(name, sum(map(len, hosts.values())), *mean.values())
    for name, mean in overall.items():
        print(f"\nError cut by a template, {name}: {1 - (1 - mean['template']) / (1 - mean['auto']):.0%}", end="")
    print(f"\nWorst change on a host: {min(mean['template'] - mean['auto'] for mean in means.values()):+.3f}")


def sample_counts(hosts: Hosts) -> None:
    """Ten pages of each host are cut into sets of samples, and each set's template is scored on the other pages."""
    hosts = {host: pages for host, pages in hosts.items() if len(pages) >= 15}
    header(f"By number of samples: the mean of the {len(hosts)} hosts with 15 pages", "samples", "auto", "paths")
    row(0, fmean(fmean(map(f1, pages[10:])) for pages in hosts.values()), "")
    for count in SAMPLE_COUNTS:
        means = defaultdict(list)
        for pages in hosts.values():
            for start in range(0, 11 - count, count):
                template = unhusk.learn(page["html"] for page in pages[start : start + count])
                for method in ("auto", "paths"):
                    means[method].append(fmean(f1(page, template=template, method=method) for page in pages[10:]))
        row(count, *map(fmean, means.values()))


def best_time(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def texts(pages: list[str], **arguments: Any) -> list[str]:
    return [unhusk.extract(page, **arguments).text for page in pages]


def costs(hosts: Hosts, rounds: int) -> None:
    """CPU time, as a multiple of the time to extract the text of the same pages with no template."""
    totals: dict[str, float] = defaultdict(float)
    for pages in hosts.values():
        samples, rest = [page["html"] for page in pages[::2]], [page["html"] for page in pages[1::2]]
        template = unhusk.learn(samples)
        for name, work in {
            "samples": partial(texts, samples),
            "learn": partial(unhusk.learn, samples),
            "rest": partial(texts, rest),
            "auto": partial(texts, rest, template=template),
            "paths": partial(texts, rest, template=template, method="paths"),
        }.items():
            totals[name] += best_time(work, rounds)
    header("CPU time against plain extraction of the same pages", "work", "ratio")
    row("learning", totals["learn"] / totals["samples"])
    row("auto with a template", totals["auto"] / totals["rest"])
    row("paths", totals["paths"] / totals["rest"])


def peak_megabytes(pages: list[str], count: int) -> float:
    """Learn from a stream of pages that a number in every paragraph makes different. Run it in a process of its own."""
    unhusk.learn(pages[number % len(pages)].replace("</p>", f" {number}</p>") for number in range(count))
    if (status := Path("/proc/self/status")).exists():  # on Linux, ru_maxrss starts from the parent's peak
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def memory(hosts: Hosts, count: int) -> None:
    host = max(hosts, key=lambda host: fmean(len(page["html"]) for page in hosts[host]))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        peak = pool.submit(peak_megabytes, [page["html"] for page in hosts[host]], count).result()
    print(f"\nPeak memory to learn from {count:,} pages of {host}, whose pages are the largest: {peak:.0f} MB")


def main() -> None:
    parts = ("accuracy", "samples", "costs", "memory")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=5, help="timings take the best of this many")
    parser.add_argument("--stream", type=int, default=10_000, help="pages to learn from for the memory figure")
    arguments = parser.parse_args()
    hosts = hosts_of(arguments.corpus, "check-*", 10)
    if "accuracy" in arguments.only:
        accuracy("Hosts that the model never trained on", hosts)
        accuracy("Hosts that the model trained on, which flatters auto", hosts_of(arguments.corpus, "train-*", 10))
    if "samples" in arguments.only:
        sample_counts(hosts)
    if "costs" in arguments.only:
        costs(hosts, arguments.rounds)
    if "memory" in arguments.only:
        memory(hosts, arguments.stream)


if __name__ == "__main__":
    main()
