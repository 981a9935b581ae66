"""The datatrove steps and the example pipeline."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
from crawl import CHINESE, http, number_in, page, records_in, warc_record, warc_records
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.writers import ParquetWriter

from unhusk import Options
from unhusk.integrations.datatrove import Extractor, WarcReader

EXAMPLE = Path(__file__).parent.parent / "examples" / "datatrove_pipeline.py"


def test_records_are_those_of_batch(command, tmp_path):
    chinese = http(page(3, f"<p>{CHINESE * 3}</p>").encode("gbk"), "Content-Type: text/html; charset=gbk")
    blocks = [http(page(9), status="404 Gone"), http(page(9) * 9), http("<p></p>"), chinese]
    records = [*warc_records(range(3)), *(warc_record("http://a.example/", block) for block in blocks)]
    (crawl := tmp_path / "crawl").mkdir()
    (crawl / "a.warc.gz").write_bytes(b"".join(map(gzip.compress, records)))
    dropped = ParquetWriter(str(tmp_path / "dropped"))
    step = Extractor(options=Options(max_bytes=5000), exclusion_writer=dropped)
    writer = ParquetWriter(str(tmp_path / "data"), schema=step.schema, expand_metadata=True)
    LocalPipelineExecutor([WarcReader(str(crawl)), step, writer], logging_dir=str(tmp_path / "logs")).run()

    rows = pq.read_table(tmp_path / "data").to_pylist()
    assert [number_in(row["text"]) for row in rows] == [0, 1, 2, 3]
    assert CHINESE in rows[3]["text"]
    command("batch", crawl.resolve(), "-o", tmp_path / "out", "--workers", 1, "--max-bytes", 5000)
    expected = [record for record in records_in(tmp_path / "out") if record["text"]]
    for row, record in zip(rows, expected, strict=True):
        del record["markdown"], record["html"]
        assert row == record | {"id": record["origin"]["id"]}
    reasons = [row["metadata"]["filter_reason"] for row in pq.read_table(tmp_path / "dropped").to_pylist()]
    assert reasons == ["too_large", "empty"]
    log = (tmp_path / "logs" / "logs" / "task_00000.log").read_text()
    assert "HTTP/1.1 404 Gone" in log
    assert "dropped_http_error" in json.loads((tmp_path / "logs" / "stats.json").read_text())[0]["stats"]


def test_documents_of_other_readers():
    metadata = {"url": "http://a.example/x/", "date": "2026-03-14T09:00:00Z", "dump": "mine"}
    html = page(1, "<p>The full list of the boats that landed is in <a href='list'>the log</a> of the harbour.</p>")
    [document] = Extractor(body="markdown").run([Document(html, "one", metadata=metadata)])
    assert "http://a.example/x/list" in document.text
    assert (document.metadata["dump"], document.metadata["origin"]["fetched"]) == ("mine", "2026-03-14T09:00:00Z")


def test_the_example_finishes_after_a_kill(tmp_path):
    (crawl := tmp_path / "crawl").mkdir()
    sizes = [5, 500, 5]
    for task, size in enumerate(sizes):
        (crawl / f"{task}.warc").write_bytes(b"".join(warc_records(range(task * 1000, task * 1000 + size))))
    out = tmp_path / "out"
    line = [sys.executable, EXAMPLE, crawl, out, "--tasks", "3"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL, process_group=0) as run:
        first, second = out / "logs" / "completions" / "00000", out / "data" / "000_00001.parquet"
        while run.poll() is None and not (first.exists() and second.exists()):
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL)
    assert not (out / "logs" / "completions" / "00001").exists()
    subprocess.run(line, stderr=subprocess.DEVNULL, check=True)
    numbers = sorted(map(number_in, pq.read_table(out / "data")["text"].to_pylist()))
    assert numbers == [task * 1000 + at for task, size in enumerate(sizes) for at in range(size)]
