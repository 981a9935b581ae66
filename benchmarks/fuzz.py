"""Mutate pages and a template at random, and report any exception other than UnhuskError.

    python -m benchmarks.fuzz [--seconds N] [--seed N]

The seeds exercise the parsing that is our own: style rules, dates, srcset, JSON-LD and template files.
"""

import argparse
import json
import random
import tempfile
import time
import traceback
from pathlib import Path

import unhusk

EXTRA = (
    b'<style>/* a */ @media print{.a{display:none}} p.b,#c{visibility : hidden}</style><h1>Title</h1><p class="b">'
    b'<time datetime="2021-02-03T04:05:06+08:00">3rd Feb 2021</time> 2021\xe5\xb9\xb42\xe6\x9c\x883\xe6\x97\xa5 3/2/21'
    b'<p style="display:none">x<picture><source srcset="a.jpg 1.5x, b,c.jpg 200w"><img data-src="//a/b.png"></picture>'
)
PIECES = [*(bytes([code]) for code in b"<>{}[]\"':;,./\\&=0 \xff"), b"99999999999999999999", b"-1", b"null", b"\\ud800"]


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 12)):
        at, source, length = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1), rng.randint(0, 40)
        data[at : at + rng.choice((0, 1, length))] = rng.choice((rng.choice(PIECES), data[source : source + length]))
    return bytes(data)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, end = random.Random(args.seed), time.monotonic() + args.seconds
    site = [path.read_bytes() for path in sorted(Path("examples/site").glob("*.html"))]
    pages = [path.read_bytes() for path in sorted(Path("tests/cases").glob("*.html"))] + site + [EXTRA] * 10
    runs, faults = 0, {}
    with tempfile.TemporaryDirectory() as folder:
        unhusk.learn(site).save(path := Path(folder, "site.json"))
        stored = path.read_bytes()
        while time.monotonic() < end:
            runs += 1
            data = mutate(rng.choice(pages) if runs % 4 else stored, rng)
            try:
                if runs % 4:
                    document = unhusk.extract(data, url="https://example.com/a", content_type="text/html;charset=utf-8")
                else:
                    path.write_bytes(data)
                    document = unhusk.extract(site[0], template=unhusk.Template.load(path))
                json.dumps(document.to_dict(), ensure_ascii=False, allow_nan=False).encode()
            except unhusk.UnhuskError:
                pass
            except Exception as error:
                faults.setdefault(str(traceback.extract_tb(error.__traceback__)[-1]), f"{error!r} on {data!r}")
    for place, fault in faults.items():
        print(place, fault, sep="\n")
    print(f"{runs:,} inputs, {len(faults)} faults")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
