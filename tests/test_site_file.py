"""The template file, and the command that writes it."""

import codecs
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from tests.newsroom import article, lines_of, story
from unhusk.site import storage
from unhusk.site.leaves import fingerprints

VERSION_1 = Path(__file__).parent / "fixtures" / "template-v1.json"
"""Written by the first release from articles 0 to 4. Never write it again: later releases must read it as it is."""


@pytest.fixture(scope="module")
def template():
    return unhusk.learn(map(article, range(5)))


def load(folder, data):
    (path := folder / "site.json").write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return unhusk.Template.load(path)


@pytest.mark.parametrize("method", ["auto", "paths"])
def test_version_1_still_works(method):
    template = unhusk.Template.load(VERSION_1)
    document = unhusk.extract(article(9), template=template, method=method)
    assert (document.template_fits, lines_of(document.text)) == (True, story(9))
    assert (template.samples, template.site_name) == (5, "Valley Post")


def test_version_1_opens_whole(tmp_path):
    unhusk.Template.load(VERSION_1).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes())["paths"] == json.loads(VERSION_1.read_bytes())["paths"]


@pytest.mark.parametrize("text", ["News", "版权所有 © 2026", "😀" * 50])
def test_fingerprints_are_as_documented(text):
    expected = 1
    for letter in text.replace(" ", ""):
        expected = (expected ^ ord(letter)) * 4194319 % 2**40
    assert fingerprints([text[:2], "\n\xa0", text[2:]], [0], [3]).tolist() == [expected]


def test_a_saved_template_is_small_and_readable(template, tmp_path):
    template.save(path := tmp_path / "site.json")
    assert unhusk.Template.load(str(path)) == template
    assert path.stat().st_size < 3000
    assert "Our morning letter" in str(json.loads(path.read_bytes())["paths"]["div.main > div.story > p"]["repeats"])
    assert story(0)[0][:40] not in path.read_text(encoding="utf-8")


def test_a_failed_write_leaves_the_old_file(template, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "site.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(unhusk.UnhuskError, match="No space left"):
        template.save(path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and modes")
def test_saving_follows_a_link_and_keeps_the_mode(template, tmp_path):
    (real := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(real)
    template.save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, unhusk.Template.load(real)) == (True, 0o600, template)


def test_places_that_cannot_be_used(template, tmp_path):
    for path in (tmp_path, tmp_path / "no" / "site.json"):
        with pytest.raises(unhusk.UnhuskError, match="cannot write"):
            template.save(path)
        with pytest.raises(unhusk.UnhuskError, match="cannot read"):
            unhusk.Template.load(path)


def test_a_file_that_an_editor_saved_again(tmp_path):
    text = VERSION_1.read_text(encoding="utf-8")
    for data in (
        codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        text.encode("utf-16"),
        json.dumps(json.loads(text), sort_keys=True, indent="\t").encode(),
    ):
        assert load(tmp_path, data) == unhusk.Template.load(VERSION_1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "new": 1}, "version 2.*upgrade"),
        ({"version": "1"}, '"version" must be a whole number'),
        ({"format": "other"}, "not a template"),
        ({"samples": True}, '"samples" must be a whole number'),
        ({"site_name": 5}, '"site_name" must be text'),
        ({"site_name": "Post \ud800"}, "damaged.*surrogates"),
        ({"paths": {"p\udc00": {}}}, "damaged.*surrogates"),
        ({"paths": []}, '"paths" must be an object'),
        ({"paths": {"p": {"bodey": 1}}}, 'path "p", "bodey" is not a known key'),
        ({"paths": {"p": {"body": float("nan")}}}, "from 0 to 1"),
        ({"paths": {"p": {"varying": 10**30}}}, "whole number"),
        ({"paths": {"p": {"repeats": {"News": "News"}}}}, "fingerprints"),
    ],
)
def test_a_wrong_value_is_named(tmp_path, change, message):
    with pytest.raises(unhusk.UnhuskError, match=message):
        load(tmp_path, json.loads(VERSION_1.read_bytes()) | change)


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff\xfe\xfd", b"[" * 200_000, b"9" * 5000, b"<html>"], ids=len)
def test_other_files_are_refused(tmp_path, data):
    with pytest.raises(unhusk.UnhuskError, match="not a template"):
        load(tmp_path, data)


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(storage, "MAX_BYTES", 100)
    with pytest.raises(unhusk.UnhuskError, match="over"):
        unhusk.Template.load(VERSION_1)


def test_every_truncation_is_refused(tmp_path):
    data = VERSION_1.read_bytes().rstrip()
    for size in range(0, len(data), 7):
        with pytest.raises(unhusk.UnhuskError, match="damaged"):
            load(tmp_path, data[:size])


def works_or_is_refused(folder, data):
    try:
        template = load(folder, data)
    except unhusk.UnhuskError as error:
        assert "site.json" in str(error)
        return
    template.save(folder / "again.json")
    assert unhusk.Template.load(folder / "again.json") == template
    for method in ("auto", "paths"):
        document = unhusk.extract(article(9), template=template, method=method)
        assert json.dumps(document.to_dict(), allow_nan=False)
        assert all(0 <= block.score <= 1 for block in document.blocks)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.floats(0, 1) | st.text()
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.text(), SCALARS, max_size=2)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data(), VALUES)
def test_any_value_in_any_place(tmp_path_factory, data, value):
    record = json.loads(VERSION_1.read_bytes())
    rows = list(record["paths"].values())
    holders = [record, record["paths"], *rows, *(row["repeats"] for row in rows if "repeats" in row)]
    holder = data.draw(st.sampled_from(holders))
    holder[data.draw(st.sampled_from([*holder, "body", "varying", "author"]) | st.text())] = value
    works_or_is_refused(tmp_path_factory.getbasetemp(), record)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 2000), st.integers(0, 9), st.binary(max_size=4))
def test_any_damage_to_the_bytes(tmp_path_factory, start, size, patch):
    data = VERSION_1.read_bytes()
    works_or_is_refused(tmp_path_factory.getbasetemp(), data[:start] + patch + data[start + size :])


def command(*arguments, seed=0):
    """Run in a new process, with its own order of sets."""
    return subprocess.run(
        [sys.executable, "-m", "unhusk", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONHASHSEED": str(seed)},
    )


@pytest.fixture
def folder(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for number in range(5):
        (pages / f"{number}.html").write_text(article(number), encoding="utf-8")
    return pages


def test_the_command_learns_from_a_folder_with_a_damaged_file(template, folder, tmp_path):
    (folder / "cut.html.gz").write_bytes(gzip.compress(article(7).encode())[:200])
    result = command("learn", folder, "--output", output := tmp_path / "site.json", seed=1)
    assert (result.returncode, result.stdout) == (0, "")
    assert "skipped" in result.stderr
    assert "from 5 pages" in result.stderr
    assert unhusk.Template.load(output) == template
    result = command(folder / "0.html", "--template", output, "--method", "paths", seed=2)
    assert lines_of(result.stdout) == story(0)


def test_the_command_reads_warc(tmp_path):
    pytest.importorskip("fastwarc")
    pages = [article(number).replace("Weather", "Погода") for number in range(3)]
    with (warc := tmp_path / "crawl.warc").open("wb") as file:
        for number, page in enumerate(pages):
            reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=koi8-r\r\n\r\n" + page.encode("koi8-r")
            head = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://post.example/{number}\r\n"
                f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(reply)}\r\n\r\n"
            )
            file.write(head.encode() + reply + b"\r\n\r\n")
    assert command("learn", warc, "-o", tmp_path / "site.json").returncode == 0
    assert unhusk.Template.load(tmp_path / "site.json") == unhusk.learn(pages)


def test_the_command_says_what_one_sample_lacks(folder, tmp_path):
    result = command("learn", folder / "0.html", "--output", tmp_path / "site.json")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "at least two different pages" in result.stderr
    assert not (tmp_path / "site.json").exists()


def test_the_command_does_not_write_over_a_sample(folder):
    result = command("learn", "--output", *sorted(folder.iterdir()))
    assert (result.returncode, (folder / "0.html").read_text(encoding="utf-8")) == (1, article(0))
    assert "is not a template" in result.stderr
