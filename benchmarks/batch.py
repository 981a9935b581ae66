"""Time `unhusk batch` against its targets: python -m benchmarks.batch CORPUS

Each command runs whole, start-up included, in a fresh process. Run it on a quiet machine.
"""

import argparse
import gzip
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import load
from unhusk.threads import ONE_THREAD

PYTHON = [sys.executable]
# The library's own rate: pages already in memory, the model already loaded, nothing written.
LIBRARY = """
import sys, time, pathlib, unhusk
pages = [path.read_bytes() for path in sorted(pathlib.Path(sys.argv[1]).glob("*/*.html"))]
fields = [sys.argv[2:]] if sys.argv[2:] else []
for page in pages[:30]:
    unhusk.extract(page).to_dict(*fields)
started = time.perf_counter()
for page in pages:
    unhusk.extract(page).to_dict(*fields)
print(len(pages) / (time.perf_counter() - started))
"""
# A child's peak starts at the size of the process that forked it, so a small one stands between.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - started, peak)
"""


def output_of(*command):
    run = subprocess.run([*map(str, command)], capture_output=True, text=True, env=os.environ | ONE_THREAD)
    if run.returncode:
        raise SystemExit(run.stderr)
    return run.stdout


def measure(*command):
    """Seconds, and the peak resident megabytes of the largest process."""
    seconds, megabytes = map(float, output_of(*PYTHON, "-c", MEASURE, *command).split())
    return seconds, megabytes


def batch(source, pages, workers, *flags):
    """Pages a second, and peak megabytes."""
    with tempfile.TemporaryDirectory() as out:
        seconds, peak = measure(*PYTHON, "-m", "unhusk", "batch", source, "-o", out, "--workers", workers, *flags)
        lines = sum(path.read_bytes().count(b"\n") for path in Path(out).iterdir() if path.is_file())
    if lines != pages:
        raise SystemExit(f"{pages} pages went in, and {lines} came out")
    return pages / seconds, peak


def trafilatura(folder, pages, *flags):
    """Pages a second. Its command uses every core by default."""
    with tempfile.TemporaryDirectory() as out:
        command = [
            *PYTHON,
            "-c",
            "from trafilatura.cli import main; main()",
            "--input-dir",
            folder,
            "--output-dir",
            out,
        ]
        seconds, _ = measure(*command, *flags)
        if not any(path.is_file() for path in Path(out).rglob("*")):
            raise SystemExit("trafilatura wrote nothing")
    return pages / seconds


def write_folder(folder, pages):
    (folder / "0").mkdir(parents=True)
    for number, page in enumerate(pages):
        (folder / "0" / f"{number}.html").write_bytes(page["html"].encode(errors="replace"))
    return folder


def repeat_folder(source, folder, times):
    for copy in range(times):
        shutil.copytree(source / "0", folder / str(copy), copy_function=os.link)
    return folder


def warc_bytes(pages):
    members = []
    for number, page in enumerate(pages):
        block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
        block += page["html"].encode(errors="replace")
        header = (
            f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {page.get('url') or f'http://example.com/{number}'}\r\n"
            f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
        )
        members.append(gzip.compress(header.encode() + block + b"\r\n\r\n", 6))
    return b"".join(members)


def show(name, figure, target=""):
    print(f"{name:<62} {figure:>24}  {target}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=400, help="the sample's size; the long runs repeat it ten times")
    parser.add_argument("--peer-times", type=int, default=5, help="how often it is repeated for the race with the peer")
    arguments = parser.parse_args()
    started = time.perf_counter()
    sample = list(load(arguments.corpus))
    sample = random.Random(0).sample(sample, min(arguments.pages, len(sample)))
    few, many, cores = len(sample), 10 * len(sample), os.process_cpu_count()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small = write_folder(scratch / "small", sample)
        large = repeat_folder(small, scratch / "large", 10)
        size = sum(path.stat().st_size for path in small.glob("*/*")) / few / 1000
        print(
            f"{few} pages of {size:.0f} KB on average, {many} in the long runs, {cores} cores; rates in pages a second"
        )

        batch(small, few, 2)  # fills the caches
        for label, fields in (("text", ["url", "status", "text"]), ("all fields", [])):
            flags = ["--fields", ",".join(fields)] if fields else []
            library = float(output_of(*PYTHON, "-c", LIBRARY, small, *fields))
            (one, _), (two, large_peak) = (batch(large, many, workers, *flags) for workers in (1, 2))
            show(
                f"folder, {label}: one worker / the library",
                f"{one:.0f} / {library:.0f} = {one / library:.0%}",
                "≥ 80%",
            )
            show(f"folder, {label}: two workers / one", f"{two:.0f} / {one:.0f} = {two / one:.2f}", "≥ 1.8")
        _, small_peak = batch(small, few, 2)
        show("folder: peak MB of any process, 10× input / 1×", f"{large_peak:.0f} / {small_peak:.0f}", "flat")

        (scratch / "small.warc.gz").write_bytes(data := warc_bytes(sample))
        (scratch / "large.warc.gz").write_bytes(data * 10)
        (one, _), (two, large_peak) = (batch(scratch / "large.warc.gz", many, workers) for workers in (1, 2))
        _, small_peak = batch(scratch / "small.warc.gz", few, 2)
        show("one WARC, all fields: two workers / one", f"{two:.0f} / {one:.0f} = {two / one:.2f}", "≥ 1.8")
        show("one WARC: peak MB of any process, 10× input / 1×", f"{large_peak:.0f} / {small_peak:.0f}", "flat")
        show("core-hours for a billion pages of WARC, extrapolated", f"{1e9 / one / 3600:,.0f}")

        folder, count = repeat_folder(small, scratch / "race", arguments.peer_times), few * arguments.peer_times
        races = {"text": (["--fields", "text"], []), "all fields": ([], ["--json", "--with-metadata"])}
        for label, (our_flags, their_flags) in races.items():
            ours, theirs = batch(folder, count, cores, *our_flags)[0], trafilatura(folder, count, *their_flags)
            figure = f"{ours:.0f} / {theirs:.0f} = {ours / theirs:.1f}"
            show(f"{count} files, {label}: unhusk / trafilatura's command", figure, "≥ 10")
    print(f"took {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
