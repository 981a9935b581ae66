"""`unhusk batch` and `extract_many` on a good day."""

import gzip
import json
import os
import pickle
import sqlite3
from compression import zstd
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from shutil import copytree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from crawl import errors_in, folder_of, number_in, numbers_in, page, records_in, warc_records

import unhusk
from unhusk import LimitError, Options, RawPage, extract_many


@pytest.fixture
def pages(tmp_path):
    return folder_of(tmp_path / "pages", 40)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_every_page_is_a_record_or_an_error(command, pages, out):
    (pages / "paper.html").write_bytes(b"%PDF-1.7\n\x00\x01")
    (pages / "torn.html.gz").write_bytes(gzip.compress(page(1).encode())[:50])
    (pages / "blank.html").touch()
    (pages / "logo.png").touch()
    outcome = command("batch", pages, pages / "0001.html", "--output", out, "--workers", 2)
    assert outcome.status == 0
    assert f"41 records in {out}: 40 ok, 1 empty" in outcome.err
    assert "passed by 1 file" in outcome.err
    assert [error["outcome"] for error in errors_in(out)] == ["not_html", "unreadable"]
    records = records_in(out)
    assert len(records) == 41
    for record in records:
        assert unhusk.extract(Path(record.pop("origin")["input"]).read_bytes()).to_dict() == record


def test_every_kind_of_archive_is_shared_out(command, tmp_path, out):
    (inputs := tmp_path / "in").mkdir()
    spans = [range(100 * at, 100 * at + size) for at, size in enumerate([70, 64, 70, 33, 70, 96, 70])]

    def lines(span):
        return "".join(json.dumps({"html": page(number)}) + "\n" for number in span).encode()

    (inputs / "a.warc").write_bytes(b"".join(warc_records(spans[0])))
    (inputs / "b.warc.gz").write_bytes(b"".join(map(gzip.compress, warc_records(spans[1]))))
    (inputs / "c.warc.gz").write_bytes(gzip.compress(b"".join(warc_records(spans[2]))))
    (inputs / "d.warc.zst").write_bytes(b"".join(map(zstd.compress, warc_records(spans[3]))))
    (inputs / "e.jsonl").write_bytes(lines(spans[4]))
    (inputs / "f.jsonl.zst").write_bytes(zstd.compress(lines(spans[5])))
    pq.write_table(pa.table({"html": [page(number) for number in spans[6]]}), inputs / "g.parquet", row_group_size=50)
    (inputs / "h.warc").touch()
    arguments = ["batch", inputs, "-o", out, "--workers", 3, "--shard-size", 1, "--fields", "text"]
    assert command(*arguments).status == 0
    expected = [number for span in spans for number in span]
    assert (numbers_in(out), errors_in(out)) == (expected, [])
    assert {tuple(record) for record in records_in(out)} == {("url", "text", "origin")}
    for shard in sorted(out.glob("*.jsonl"))[::2]:
        shard.unlink()
    assert command(*arguments).status == 0
    assert numbers_in(out) == expected


def test_formats_hold_the_same_records(command, tmp_path):
    head = "<link rel='canonical' href='http://elsewhere.example/'><meta name='author' content='Ines Calloway'>"
    rows = [{"html": "<p></p>"}, {"html": page(1, "<p>One\u2028two\x85</p>", head), "url": "http://a.example/"}]
    rows[0]["id"] = "half a pair: \ud800"
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    runs = {"plain": [], "zstd": ["--compression", "zstd"], "parquet": ["--format", "parquet"]}
    for name, flags in runs.items():
        assert command("batch", path, "-o", tmp_path / name, "--workers", 1, *flags).status == 0
    records = records_in(tmp_path / "plain")
    assert [record["url"] for record in records] == [None, "http://a.example/"]
    assert pq.read_table(tmp_path / "parquet").to_pylist() == records
    packed = (tmp_path / "zstd" / "part-000001.jsonl.zst").read_bytes()
    assert zstd.decompress(packed) == (tmp_path / "plain" / "part-000001.jsonl").read_bytes()


def test_markdown_files_keep_page_text_as_text(command, tmp_path, out):
    urls = ["http://a.example/..%2F..%2Fup", "http://a.example/News.html", "http://b.example/news.html?\n---\nx: \x85"]
    rows = [json.dumps({"html": page(number), "url": url}) for number, url in enumerate(urls)]
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    assert command("batch", tmp_path / "rows.jsonl", "-o", out, "--format", "markdown", "--workers", 1).status == 0
    files = sorted(out.glob("*.md"))
    assert [path.name[:-20] for path in files] == ["News", "news", "up"]
    for path in files:
        _, front, body = path.read_text().split("---\n")
        facts = {name: json.loads(value) for name, value in (line.split(": ", 1) for line in front.splitlines())}
        number = number_in(body)
        assert (facts["url"], facts["title"]) == (urls[number], f"Harbour report {number}")


def test_another_job_never_reuses_or_overwrites(command, pages, out):
    assert command("batch", pages, "-o", out).status == 0
    before = {path: path.stat().st_mtime_ns for path in out.glob("*.jsonl")}

    def refusal(*arguments):
        outcome = command("batch", *arguments, "-o", out)
        assert outcome.status == 1
        return outcome.err

    assert "an earlier run had done 40 pages" in command("batch", f"{pages}/*", "-o", out, "--workers", 1).err
    assert "another --drop" in refusal(pages, "--drop", "p")
    assert "another --format" in refusal(pages, "--format", "parquet")
    assert "no field 'txet'" in refusal(pages, "--fields", "txet", "--overwrite")
    assert "it also read" in refusal(pages / "0001.html")
    (pages / "0002.html").write_text(page(7))
    assert "0002.html has changed" in refusal(pages)
    (pages / "new.html").write_text(page(50))
    assert "new.html was not among" in refusal(pages)
    assert before == {path: path.stat().st_mtime_ns for path in out.glob("*.jsonl")}
    (out / "notes.md").write_text("mine")
    assert command("batch", pages / "new.html", "-o", out, "--overwrite").status == 0
    assert (numbers_in(out), (out / "notes.md").read_text()) == ([50], "mine")


def test_files_of_others_are_left_alone(command, pages, out):
    out.mkdir()
    (out / "mine.jsonl").write_text("{}")
    assert "already holds mine.jsonl" in command("batch", pages, "-o", out, "--overwrite").err
    assert [path.name for path in out.iterdir()] == ["mine.jsonl"]


def test_the_output_may_lie_among_the_inputs(command, pages):
    (pages / os.fsdecode(b"caf\xe9.html")).write_text(page(40))
    for _ in range(2):
        assert command("batch", pages, "-o", pages / "out", "--workers", 1).status == 0
    assert numbers_in(pages / "out") == list(range(41))


def test_a_run_without_records_fails_and_may_be_corrected(command, tmp_path, out):
    (path := tmp_path / "rows.jsonl").write_text(json.dumps({"body": page(1)}))
    assert command("batch", path, "-o", out, "--workers", 1).status == 1
    assert command("batch", path, "-o", out, "--workers", 1, "--html-column", "body").status == 0
    assert (numbers_in(out), errors_in(out)) == ([1], [])


def test_by_site(command, tmp_path, out):
    records = [*warc_records(range(40), "www.big.example"), *warc_records([40, 41], "small.example")]
    (tmp_path / "crawl.warc").write_bytes(b"".join(records))
    saved = folder_of(tmp_path / "saved", 6)
    for number, path in enumerate((mixed := folder_of(tmp_path / "mixed", 6)).iterdir()):
        stranger = f"<nav>Menu {number}</nav><section class='s{'x' * number}'><p>{f'Words{number} ' * 50}</p></section>"
        path.write_text(page(number) if number < 2 else stranger)
    arguments = ["batch", tmp_path / "crawl.warc", saved, mixed, "-o", out, "--by-site", "--workers", 2]
    assert "2 templates" in command(*arguments).err
    template = unhusk.Template.load(out / "templates" / "big.example.json")
    assert template.samples > 2
    next(out.glob("*.jsonl")).unlink()
    assert command(*arguments).status == 0
    fits = [(record["template_fits"], bool(record["url"])) for record in records_in(out)]
    assert sorted(fits, key=str) == [(None, False)] * 6 + [(None, True)] * 2 + [(True, False)] * 6 + [(True, True)] * 40


def test_progress_in_the_first_format_is_finished(command, tmp_path):
    """The stored job was killed after its first shard, with its second entered but not yet moved."""
    job = copytree(Path(__file__).parent / "fixtures" / "batch-1", tmp_path / "job")
    (out := job / "out").joinpath("scratch").rename(out / ".unhusk")
    with closing(sqlite3.connect(out / ".unhusk" / "progress.sqlite")) as db, db:
        db.executescript((job / "progress.sql").read_text())
        warc = (job / "crawl.warc.gz").resolve()
        db.execute("UPDATE inputs SET location = ?, modified = ?", (bytes(warc), warc.stat().st_mtime_ns))
    outcome = command("batch", warc, "-o", out, "--fields", "text")
    assert "an earlier run had done 64 pages" in outcome.err
    assert numbers_in(out) == list(range(70))
    with closing(sqlite3.connect(out / ".unhusk" / "progress.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "later release" in command("batch", warc, "-o", out, "--overwrite").err


@pytest.mark.parametrize("workers", [1, 2])
def test_extract_many_gives_what_extract_gives(workers):
    inputs = [page(0), page(1).encode(), "x" * 9999, *(RawPage(page(n), f"http://a.example/{n}") for n in range(60))]
    results = list(extract_many(inputs, workers=workers, options=Options(max_bytes=5000), return_errors=True))
    assert isinstance(results.pop(2), LimitError)
    expected = [unhusk.extract(page(0)), unhusk.extract(page(1))]
    expected += [unhusk.extract(raw.content, raw.url) for raw in inputs[3:]]
    assert [document.to_dict() for document in results] == [document.to_dict() for document in expected]
    assert pickle.loads(pickle.dumps(results[0])).blocks == expected[0].blocks


def test_extract_many_is_lazy_and_parses_nothing_here():
    numbers = count()
    with closing(extract_many(map(page, numbers), workers=2, fields=["title"])) as documents:
        first = list(islice(documents, 3))
    assert next(numbers) < 200
    assert first[2].title == "Harbour report 2"
    assert "_page" not in vars(first[2])
    assert number_in(first[2].text) == 2


def test_extract_many_delivers_the_pages_before_an_error():
    documents = extract_many([page(1), 5], workers=2)
    assert number_in(next(documents).text) == 1
    with pytest.raises(TypeError):
        next(documents)
    with pytest.raises(LimitError):
        list(extract_many([page(1)], workers=1, options=Options(max_bytes=5)))
