"""`unhusk PAGE`."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from crawl import CHINESE, page

import unhusk

EXAMPLE = Path(__file__).parent.parent / "examples" / "page.html"
UNHUSK = [sys.executable, "-m", "unhusk"]


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_prints_what_the_library_gives(command, form):
    body = getattr(unhusk.extract(EXAMPLE.read_bytes()), form)
    assert "tide mill" in body
    assert command(EXAMPLE, "--format", form) == (0, body.removesuffix("\n") + "\n", "")


def test_json_is_the_whole_document(command):
    printed = command(EXAMPLE, "--format", "json", "--url", "https://example.com/a").out
    assert json.loads(printed) == unhusk.extract(EXAMPLE.read_bytes(), "https://example.com/a").to_dict()


def test_options_reach_the_extraction(command):
    printed = command(EXAMPLE, "--drop", "table", "--keep", "footer", "--method", "blocks").out
    assert "All rights reserved" in printed
    assert "High water" not in printed


def test_stdin_to_stdout_is_utf8_in_any_locale():
    html = gzip.compress(page(1, f"<p>{CHINESE * 3}</p>").encode("gb18030"))
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    run = subprocess.run([*UNHUSK, "-"], input=html, capture_output=True, env=environment, check=True)
    assert CHINESE in run.stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.html"], 1, "missing.html: No such file"),
        (["bad\x1b[2Jname\n.html"], 1, "bad\\x1b[2Jname .html"),
        ([EXAMPLE.parent], 1, "unhusk batch"),
        ([EXAMPLE, "--max-bytes", "100"], 1, "over the limit of 100 bytes"),
        ([EXAMPLE, "--keep", "p["], 1, "p["),
        ([EXAMPLE, "--method", "paths"], 1, "template"),
        ([EXAMPLE, "--template", "missing.json"], 1, "missing.json"),
        ([EXAMPLE, "--format", "pdf"], 2, "--format"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, status, message):
    outcome = command(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
    assert message in outcome.err


def test_a_huge_file_is_refused_unread(command, tmp_path):
    with (tmp_path / "huge.html").open("wb") as file:
        file.truncate(2**40)
    assert "over the limit" in command(tmp_path / "huge.html").err


def test_a_page_without_content_says_why(command, tmp_path):
    (path := tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7\n\x00\x01\x02")
    assert command(path) == (0, "", f"unhusk: no content in {path}: its status is not_html\n")
    assert json.loads(command(path, "--format", "json").out)["status"] == "not_html"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*UNHUSK, EXAMPLE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "turbohtml"}),
        ([EXAMPLE], {"cyclopts", "httpx2", "fastwarc", "pyarrow", "rich", "sqlite3"}),
    ],
)
def test_imports_only_what_it_needs(arguments, unwanted):
    run = subprocess.run([sys.executable, "-X", "importtime", *UNHUSK[1:], *arguments], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "unhusk.cli" in imported
    assert not imported & unwanted


def test_every_public_name_loads():
    assert [getattr(unhusk, name).__name__ for name in unhusk.__all__] == unhusk.__all__
