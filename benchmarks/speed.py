"""Time unhusk beside other extractors: on one core, by CPU time, in turn on the same pages.

    python -m benchmarks.speed CORPUS [--pages N] [PART...]

The parts are peers, stages, sizes, command and memory. Memory takes a few minutes and runs only when named.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from pathlib import Path

import unhusk
from benchmarks import peers
from benchmarks.corpus import load

RESULTS = Path("build/speed.json")


def race(jobs, pages, rounds=3):
    """Milliseconds a page for each job. They take turns in short stretches, and each stretch counts at its best."""
    totals = dict.fromkeys(jobs, 0.0)
    for job in jobs.values():
        job(pages[0])
    for start in range(0, len(pages), 50):
        best = defaultdict(list)
        for _ in range(rounds):
            for name, job in jobs.items():
                began = time.process_time()
                for page in pages[start : start + 50]:
                    job(page)
                best[name].append(time.process_time() - began)
        for name in jobs:
            totals[name] += min(best[name])
    return {name: 1000 * total / len(pages) for name, total in totals.items()}


def show(title, times, against):
    print(f"\n| {title} | ms a page | speed against {against} |\n|---|---|---|")
    for name, ms in times.items():
        print(f"| {name} | {ms:.3f} | {times[against] / ms:.2f}× |")


def text(page):
    return unhusk.extract(page).text


def markdown(page):
    return unhusk.extract(page).to_dict(("markdown", "title", "authors", "date"))


def against_peers(records, everything):
    import trafilatura
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    pages = [record["html"] for record in records]
    fast = {"auto": text, "blocks": lambda page: unhusk.extract(page, method="blocks").text}
    fast |= {name: peers.PEERS[name] for name in ("Resiliparse", "turbohtml")}
    slow = {name: peers.PEERS[name] for name in ("trafilatura", "readability-lxml")}
    times = race(fast, pages) | race(slow, pages, 1)
    show("text from str", times, "Resiliparse")
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(times, indent=1))

    chinese = [record["html"] for record in everything if record["set"] in ("zh", "daniel-zh")]
    show("Chinese pages", race(fast, chinese), "Resiliparse")
    jobs = {
        "auto": text,
        "auto, given the charset": lambda data: unhusk.extract(data, content_type="text/html; charset=utf-8").text,
        "Resiliparse": lambda data: peers.resiliparse(bytes_to_str(data, detect_encoding(data))),
    }
    show("text from bytes", race(jobs, [page.encode() for page in pages]), "Resiliparse")
    jobs = {
        "Markdown, title, authors and date": markdown,
        "Markdown alone": lambda page: unhusk.extract(page).markdown,
        "HTML alone": lambda page: unhusk.extract(page).html,
        "every field": lambda page: unhusk.extract(page).to_dict(),
    }
    slow = {"trafilatura": lambda page: trafilatura.extract(page, output_format="markdown", with_metadata=True)}
    show("other output", race(jobs, pages) | race(slow, pages, 1), "trafilatura")


def stages(records, everything):
    from unhusk.page.walk import flatten, parse
    from unhusk.render.text import to_text
    from unhusk.select.auto import decide
    from unhusk.select.model.graph import graph_of
    from unhusk.select.model.scorer import shipped
    from unhusk.select.wording import Wording

    spent, scorer = Counter(), shipped()

    def timed(name, step, *arguments):
        began = time.thread_time()
        result = step(*arguments)
        spent[name] += time.thread_time() - began
        return result

    for record in records * 2:
        page = timed("walk", flatten, timed("parse", parse, record["html"]))
        if len(page):
            wording = timed("words", Wording, page)
            scores, _ = timed("network", scorer, timed("features", graph_of, page, wording))
            keep = timed("choice", decide, page, wording, scores, "balance")
            timed("text", to_text, page, keep.nonzero()[0].tolist())
    print("\n| stage | share |\n|---|---|")
    for name, seconds in spent.items():
        print(f"| {name} | {seconds / spent.total():.0%} |")


def sizes(records, everything):
    """The example pages as they are, and with their story repeated up to 20 MB."""
    jobs = {
        "text": text,
        "Markdown and metadata": markdown,
        "HTML": lambda page: unhusk.extract(page).html,
        "Resiliparse": peers.resiliparse,
    }
    print("\n| page, in ms |", " | ".join(jobs), "|\n|---" + "|---" * len(jobs) + "|")
    for path in sorted(Path("examples").glob("page*.html")):
        page = path.read_text(encoding="utf-8")
        start = page.index("<p>")
        story = page[start : page.index("<table", start)]
        large = page[:start] + story * (20_000_000 // len(story.encode())) + page[start:]
        for pages, rounds in (([page] * 200, 3), ([large], 1)):
            times = race(jobs, pages, rounds).values()
            print(f"| {path.name}, {len(pages[0].encode()) // 1000:,} KB |", " | ".join(f"{t:.2f}" for t in times), "|")


def command(records, everything):
    """Whole processes, by the clock, on a page of median size."""
    page = sorted((record["html"] for record in records), key=len)[len(records) // 2]
    scripts, times = Path(sys.executable).parent, defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "page.html")).write_text(page, encoding="utf-8")
        commands = {
            "unhusk": (ours := [sys.executable, "-m", "unhusk", path]),
            "unhusk, with a flag": [*ours, "--format=text"],
            "trafilatura": [scripts / "trafilatura"],
        }
        for name, arguments in [*commands.items()] * 9:
            with path.open() as stdin:
                began = time.perf_counter()
                subprocess.run(arguments, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
                times[name].append(1000 * (time.perf_counter() - began))
    show("command", {name: statistics.median(values) for name, values in times.items()}, "trafilatura")


def memory(records, everything):
    """In a process of its own, so that the corpus does not hide growth."""
    script = "import json, sys, benchmarks.speed as s; s.watch_memory([json.loads(line) for line in sys.stdin])"
    pages = "\n".join(json.dumps(record["html"]) for record in records[:200])
    subprocess.run([sys.executable, "-c", script], input=pages, text=True, check=True)


def watch_memory(pages):
    for count, page in enumerate(islice(cycle(pages), 100_000), 1):
        text(page.replace('class="', f'class="n{count} ', 3))
        if count in (1000, 100_000):
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            print(f"memory after {count:,} pages: {resident / 2**20:.1f} MiB")


PARTS = {"peers": against_peers, "stages": stages, "sizes": sizes, "command": command, "memory": memory}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", choices=PARTS, metavar="PART")
    parser.add_argument("--pages", type=int, default=600)
    args = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    everything = list(load(args.corpus))
    records = random.Random(1).sample(everything, args.pages)
    for name in args.parts or list(PARTS)[:-1]:
        PARTS[name](records, everything)


if __name__ == "__main__":
    main()
