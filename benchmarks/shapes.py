"""Check that ten times the input costs about ten times the time and memory, whatever the page's shape.

    python -m benchmarks.shapes [--size N] [SHAPE...]

Each run computes every field, in a process of its own under a cap on memory and time.
"""

import argparse
import resource
import subprocess
import sys
import time

STORY = "<h1>A title</h1><p>One sentence of a story that goes on for long enough to count, and then stops.</p>"
SCRIPT = '<script type="application/ld+json">'

SHAPES = {
    "nesting": lambda n: "<div>a " * n,
    "inline nesting": lambda n: "<p>" + "<b><a href=x>a " * n,
    "nested lists": lambda n: STORY + "<ul><li>item " * n,
    "nested hidden": lambda n: STORY + "<div hidden class=tab><p>a</p>" * n,
    "nested menus": lambda n: "<nav><a href=x>a</a>" * n,
    "paragraphs": lambda n: "".join(f"<p>Paragraph {i} of the story, which goes on.</p>" for i in range(n)),
    "table rows": lambda n: STORY + "<table>" + "".join(f"<tr><td>{i}<td>a" for i in range(n)),
    "many tables": lambda n: (STORY + "<table><tr><td>a<td>b<tr><td>c<td>d</table>") * (n // 10),
    "nested tables": lambda n: STORY + "<table><tr><td>a<td>b" * n,
    "huge spans": lambda n: STORY + "<table>" + "<tr><td colspan=1000 rowspan=65534>a<td>b" * n,
    "line breaks": lambda n: "a line<br>" * n,
    "style rules": lambda n: (
        "<style>" + "".join(f".c{i}{{display:none}}.d{i} p{{display:block}}" for i in range(n)) + "</style>"
        + STORY + "".join(f"<i class=c{i}>a</i>" for i in range(n))
    ),
    "attributes": lambda n: STORY + "<img " + " ".join(f"data-a{i}=x" for i in range(n)) + ">",
    "class names": lambda n: "<p class='" + " ".join(f"c{i}" for i in range(n)) + "'>a</p>" + STORY,
    "one line": lambda n: "<p>" + " ".join(f"w{i}" for i in range(5 * n)),
    "one word": lambda n: "<h1>" + "a" * 20 * n + "</h1><p>" + "字" * 10 * n,
    "code": lambda n: STORY + "<pre>" + "<span class=line-number>1</span><div>x = `y`</div>" * n,
    "formulas": lambda n: STORY + "<p>" + "<math><mi>x</mi></math> \\(y\\) $" * n,
    "images": lambda n: STORY + "<img src=a.jpg width=600>" * n + STORY,
    "frames": lambda n: "<iframe/><p>a</p>" * n,
    "deep JSON-LD": lambda n: SCRIPT + '{"author":[' * n + "]}" * n + "</script>" + STORY,
    "wide JSON-LD": lambda n: SCRIPT + "[" + '{"@type":"Article","author":"A B"},' * n + "0]</script>" + STORY,
}  # fmt: skip


def measure(shape, size):
    import unhusk

    unhusk.extract(STORY).to_dict()
    page = SHAPES[shape](size)
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    unhusk.extract(page).to_dict()
    print(
        len(page) / 1e6,
        time.process_time() - began,
        (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024,
    )


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (10 << 30, 10 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", choices=SHAPES, metavar="SHAPE")
    parser.add_argument("--size", type=int, default=100_000, help="repeats in the larger page")
    args = parser.parse_args()
    print("| shape | MB | seconds | MiB | time, against a tenth | memory, against a tenth |\n" + "|---" * 6 + "|")
    for shape in args.shapes or SHAPES:
        script = f"import sys, benchmarks.shapes as s; s.measure({shape!r}, int(sys.argv[1]))"
        runs = [
            subprocess.run([sys.executable, "-c", script, str(size)], capture_output=True, text=True, preexec_fn=_cap)
            for size in (args.size // 10, args.size)
        ]
        if any(run.returncode for run in runs):
            print(f"| {shape} | failed: {runs[1].returncode} {runs[1].stderr[-200:]!r} |")
            continue
        (_, few, little), (size, seconds, memory) = (map(float, run.stdout.split()) for run in runs)
        growth = f"{seconds / few:.0f}× | {memory / max(little, 1):.0f}×"
        print(f"| {shape} | {size:.1f} | {seconds:.2f} | {memory:.0f} | {growth} |")


if __name__ == "__main__":
    main()
