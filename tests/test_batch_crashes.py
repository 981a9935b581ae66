"""Kill the run, kill its workers, fill the disk; then the same command must finish the job."""

import gzip
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from crawl import errors_in, folder_of, http, number_in, numbers_in, page, warc_records, web_server

from unhusk import UnhuskError, extract_many

PAGES = 200


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def batch(tmp_path, out):
    """Start the command. `hook` is the body of an audit hook, which runs in the parent and in every worker."""
    runs = []

    def start(*arguments, hook="pass", **settings):
        (folder := tmp_path / f"hook{len(runs)}").mkdir()
        source = f"import os, sys, time\ndef hook(event, details):\n    {hook}\nsys.addaudithook(hook)\n"
        (folder / "sitecustomize.py").write_text(source)
        paths = os.pathsep.join([str(folder), *filter(None, [os.environ.get("PYTHONPATH")])])
        line = [sys.executable, "-m", "unhusk", "batch", *arguments, "-o", out, "--workers", "2", "--shard-size", "30"]
        line += ["--method", "blocks"]  # the quickest to start
        environment = os.environ | {"PYTHONPATH": paths, "no_proxy": "*"}
        runs.append(subprocess.Popen(line, env=environment, stderr=subprocess.PIPE, text=True, **settings))
        return runs[-1]

    yield start
    for run in runs:
        run.kill()
        run.wait()
        run.stderr.close()


def finish(run):
    """stderr closes only when the workers, which share it, have ended too."""
    message = run.communicate(timeout=120)[1]
    return run.returncode, message


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def on_opening(name):
    return f"if event == 'open' and str(details[0]).endswith({name!r}):"


@pytest.mark.parametrize("kind", ["warc", "solid warc"])
def test_kill_between_entering_a_shard_and_naming_it(batch, tmp_path, out, kind):
    source, records = tmp_path / "crawl.warc.gz", list(warc_records(range(PAGES)))
    source.write_bytes(b"".join(map(gzip.compress, records if kind == "warc" else [b"".join(records)])))
    hook = "if event == 'os.rename' and str(details[1]).endswith('part-000003.jsonl'): os.kill(os.getpid(), 9)"
    assert finish(batch(source, hook=hook))[0] == -signal.SIGKILL
    assert len(numbers_in(out)) < PAGES
    kept = (out / "part-000001.jsonl").stat().st_mtime_ns
    assert finish(batch(source))[0] == 0
    assert numbers_in(out) == list(range(PAGES))
    assert (out / "part-000001.jsonl").stat().st_mtime_ns == kept
    assert not list(out.rglob("*.partial"))


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_stopped_from_outside(batch, command, tmp_path, out, stop, status):
    pages = folder_of(tmp_path / "pages", PAGES)
    allow_interrupt = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    run = batch(pages, hook=f"{on_opening('0150.html')} time.sleep(120)", process_group=0, preexec_fn=allow_interrupt)
    wait_for(lambda: (out / "part-000003.jsonl").exists())
    assert "another run is writing" in command("batch", pages, "-o", out).err
    os.killpg(run.pid, stop)
    ended, message = finish(run)
    assert (ended, "Traceback" in message) == (status, False)
    assert 0 < len(numbers_in(out)) < PAGES
    assert finish(batch(pages))[0] == 0
    assert numbers_in(out) == list(range(PAGES))


def test_a_worker_killed_once_costs_nothing(batch, tmp_path, out):
    (tmp_path / "crawl.warc.gz").write_bytes(b"".join(map(gzip.compress, warc_records(range(PAGES)))))
    (fuse := tmp_path / "fuse").touch()
    hook = f"""{on_opening(".partial")}
        try: os.remove('{fuse}')  # only one worker can succeed
        except FileNotFoundError: return
        os.kill(os.getpid(), 9)"""
    assert finish(batch(tmp_path / "crawl.warc.gz", hook=hook))[0] == 0
    assert (numbers_in(out), errors_in(out), fuse.exists()) == (list(range(PAGES)), [], False)


def test_a_page_that_kills_workers_is_the_only_loss(batch, tmp_path, out):
    pages = folder_of(tmp_path / "pages", PAGES)
    assert finish(batch(pages, hook=f"{on_opening('0100.html')} os.kill(os.getpid(), 9)"))[0] == 0
    assert numbers_in(out) == [number for number in range(PAGES) if number != 100]
    assert [(error["outcome"], error["origin"]["input"][-9:]) for error in errors_in(out)] == [("crashed", "0100.html")]


def test_a_killed_crawl_goes_on_without_asking_again(batch, out):
    with web_server() as server:
        server.routes = {f"/{number}": http(page(number)) for number in range(40)}
        arguments = [*(f"{server.url}/{number}" for number in range(40)), "--delay", "0"]
        server.routes["/35"] = lambda request: run.kill()
        run = batch(*arguments)
        assert finish(run)[0] == -9
        server.routes["/35"], server.requests[:] = http(page(35)), []
        assert finish(batch(*arguments))[0] == 0
    assert numbers_in(out) == list(range(40))
    assert len(server.requests) <= 11


def test_a_full_disk(batch, tmp_path, out):
    pages = folder_of(tmp_path / "pages", PAGES)
    out.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400k", "tmpfs", out], capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted without privileges")
    try:
        status, message = finish(batch(pages))
        assert (status, "no space is left" in message, "Traceback" in message) == (1, True, False)
        assert len(numbers_in(out)) < PAGES
        subprocess.run(["mount", "-o", "remount,size=20m", out], check=True)
        assert finish(batch(pages))[0] == 0
        assert (numbers_in(out), errors_in(out)) == (list(range(PAGES)), [])
    finally:
        subprocess.run(["umount", "--lazy", out], check=True)


def test_a_write_that_fails(batch, tmp_path, out):
    pages = folder_of(tmp_path / "pages", 50)
    (pages / "0049.html").write_text(page(49).replace("</article>", page(49) * 300))
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200_000, 200_000))
    status, message = finish(batch(pages, "--keep", "p", preexec_fn=limit))
    assert (status, "File too large" in message, "Traceback" in message) == (1, True, False)
    assert finish(batch(pages, "--keep", "p"))[0] == 0
    assert numbers_in(out) == list(range(50))


class Deadly(str):
    def __reduce__(self):
        return os._exit, (3,)


def test_extract_many_outlives_a_deadly_page():
    pages = [Deadly() if number == 20 else page(number) for number in range(50)]
    results = list(extract_many(pages, workers=2, fields=["text"], return_errors=True))
    assert isinstance(results.pop(20), UnhuskError)
    assert [number_in(document.text) for document in results] == [number for number in range(50) if number != 20]
