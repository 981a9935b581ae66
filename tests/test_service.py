import gzip
import os
import select
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zlib
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from tests.service import COMMAND, EXAMPLES, read, serving, story

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")

PAGE = (EXAMPLES / "page.html").read_bytes()
CHINESE = (EXAMPLES / "page-zh.html").read_text(encoding="utf-8")
LIMIT = 3_000_000
LARGE_PAGE = PAGE + b" " * 2_500_000

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers through /proc")


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    root = tmp_path_factory.mktemp("service")
    (root / "templates").mkdir()
    template = unhusk.learn(map(story, range(3)))
    template.save(root / "templates" / "post.json")
    template.save(root / "outside.json")
    return root / "templates"


@pytest.fixture(scope="module")
def service(templates):
    with serving("--workers", 2, "--max-bytes", LIMIT, "--templates", templates) as running:
        yield running


def test_json_is_the_librarys_document(service):
    reply = service.ask("/extract?url=" + quote("https://example.com/a?b=1&c=2"), PAGE, {"Content-Type": "text/html"})
    assert reply.json == unhusk.extract(PAGE, "https://example.com/a?b=1&c=2").to_dict()
    assert "turned its stones" in reply.json["text"]
    assert (reply.headers["Content-Type"], reply.headers["Unhusk-Status"]) == ("application/json", "ok")


@pytest.mark.parametrize(("format", "media_type"), [("text", "plain"), ("markdown", "markdown"), ("html", "html")])
def test_formats(service, format, media_type):
    reply = service.ask(f"/extract?format={format}&method=blocks", CHINESE.encode())
    assert reply.text == getattr(unhusk.extract(CHINESE, method="blocks"), format)
    assert reply.headers["Content-Type"] == f"text/{media_type}; charset=utf-8"
    assert reply.headers["Content-Security-Policy"] == "sandbox; default-src 'none'"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_fields_and_options(service):
    query = urlencode({"fields": "text, status", "keep": "footer", "drop": ".article-body"})
    answer = service.ask(f"/extract?{query}&fields=title", PAGE).json
    assert list(answer) == ["text", "status", "title"]
    assert "All rights reserved" in answer["text"]
    assert "turned its stones" not in answer["text"]


@pytest.mark.parametrize("content_type", ["text/html; charset=gbk", "application/x-www-form-urlencoded", None])
def test_charset_comes_from_the_header_or_the_bytes(service, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    assert service.ask("/extract?format=text", CHINESE.encode("gbk"), headers).text == unhusk.extract(CHINESE).text


def test_a_charset_in_the_header_is_used_as_given(service):
    reply = service.ask("/extract?keep=p", "<p>café".encode(), {"Content-Type": "text/html; charset=windows-1252"})
    assert reply.json["text"] == "cafÃ©"


def test_a_file_that_is_no_page_is_a_status(service):
    reply = service.ask("/extract?format=text", b"%PDF-1.7\n\x00\x01", {"Content-Type": "application/pdf"})
    assert (reply.code, reply.text, reply.headers["Unhusk-Status"]) == (200, "", "not_html")


@pytest.mark.parametrize(
    ("name", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("ZSTD", zstd.compress)]
)
def test_compressed_bodies(service, name, pack):
    headers = {"Content-Encoding": name}
    assert service.ask("/extract", pack(PAGE), headers).json == unhusk.extract(PAGE).to_dict()
    assert service.ask("/extract", pack(b" " * (LIMIT + 1)), headers).code == 413
    cut = service.ask("/extract", pack(PAGE)[:-200], headers)
    assert cut.code == 400
    assert name.lower() in cut.json["detail"]


def test_templates(service, templates):
    assert service.ask("/health").json["templates"] == ["post"]
    answer = service.ask("/extract?template=post&method=paths", story(3).encode()).json
    template = unhusk.Template.load(templates / "post.json")
    assert answer == unhusk.extract(story(3), method="paths", template=template).to_dict()
    assert answer["template_fits"] is True
    for name in ("../outside", "../outside.json", str(templates.parent / "outside"), "post\0", ""):
        assert service.ask(f"/extract?template={quote(name)}", PAGE).code == 422


@pytest.mark.parametrize(
    ("target", "body", "headers", "code", "cause"),
    [
        ("/extract?format=pdf", PAGE, {}, 422, "'markdown'"),
        ("/extract?method=best", PAGE, {}, 422, "'blocks'"),
        ("/extract?formt=text", PAGE, {}, 422, "formt"),
        ("/extract?url=https://example.com/?a=1&b=2", PAGE, {}, 422, "percent-encode"),
        ("/extract?fields=body", PAGE, {}, 422, "markdown"),
        ("/extract?fields=title&format=text", PAGE, {}, 400, "format=json"),
        ("/extract?method=paths", PAGE, {}, 400, "needs a template"),
        ("/extract?keep=p[", PAGE, {}, 400, "CSS selector"),
        ("/extract", b"", {}, 400, "empty"),
        ("/extract", b'{"html": "<p>"}', {"Content-Type": "application/json"}, 415, "--data-binary"),
        ("/extract", b"--x--", {"Content-Type": "multipart/form-data; boundary=x"}, 415, "--data-binary"),
        ("/extract", b"html=%3Cp%3Ehi", {"Content-Type": "application/x-www-form-urlencoded"}, 415, "form fields"),
        ("/extract", PAGE, {"Content-Encoding": "br"}, 415, "gzip"),
        ("/extract", None, {}, 405, "Not Allowed"),
        ("/inspect?format=text", PAGE, {}, 422, "format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_name_the_cause(service, target, body, headers, code, cause):
    reply = service.ask(target, body, headers)
    assert reply.code == code
    assert cause in reply.json["detail"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["/extract", "/inspect"]),
    st.dictionaries(st.sampled_from(["url", "keep", "drop"]), st.text(max_size=12), max_size=1),
    st.binary(max_size=40) | st.text("<>/p=&\"' 水\n", max_size=40).map(str.encode),
    st.sampled_from(["identity", "identity", "gzip", "deflate", "zstd"]),
)
def test_no_request_is_a_server_error(service, path, query, body, encoding):
    assert service.ask(f"{path}?{urlencode(query)}", body, {"Content-Encoding": encoding}).code in (200, 400)


def test_no_url_is_fetched(service):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        assert "fetches no URLs" in service.ask(f"/extract?url={url}", b"").json["detail"]
        assert service.ask(f"/extract?url={url}", f'{url} <img src="{url}">'.encode()).code == 200
        assert select.select([listener], [], [], 0)[0] == []


def test_the_limit_is_exact(service):
    assert service.ask("/extract", PAGE.ljust(LIMIT)).json["status"] == "ok"
    assert "3,000,000 bytes" in service.ask("/extract", PAGE.ljust(LIMIT + 1)).json["detail"]


def test_an_oversized_body_is_refused_before_it_is_sent(service):
    assert service.ask("/extract", b"<p>", {"Content-Length": str(10**12)}).code == 413


def test_a_chunked_body_is_refused_before_its_end(service):
    assert service.ask("/extract", iter([PAGE[:500], PAGE[500:]])).json["status"] == "ok"
    connection = service.connect()
    connection.putrequest("POST", "/extract")
    connection.putheader("Transfer-Encoding", "chunked")
    connection.endheaders(b"%x\r\n%s\r\n" % (LIMIT + 1, b" " * (LIMIT + 1)))
    assert read(connection).code == 413
    connection.close()


def test_a_client_that_writes_before_it_reads_gets_the_refusal(service):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="413") as refusal:
        opener.open(f"http://127.0.0.1:{service.port}/extract", b" " * 40_000_000)
    refusal.value.close()


def test_abandoned_uploads_give_their_places_back(service):
    for _ in range(5):
        connection = service.connect()
        connection.request("POST", "/extract", b"<p>", {"Content-Length": str(LIMIT)})
        connection.close()
    assert service.ask("/extract", LARGE_PAGE).json["status"] == "ok"


def test_each_of_many_requests_gets_its_own_answer(service):
    def text_of(number):
        page = f"<p>page {number}</p>".encode() + b" " * (2_500_000 if number % 20 == 0 else number * 1000)
        return service.ask("/extract?format=text&keep=p", page).text

    with ThreadPoolExecutor(32) as threads:
        assert list(threads.map(text_of, range(200))) == [f"page {number}" for number in range(200)]


def test_openapi_describes_the_document_and_the_refusals(service):
    description = service.ask("/openapi.json").json
    operation = description["paths"]["/extract"]["post"]
    assert {"url", "method", "format", "template"} <= {parameter["name"] for parameter in operation["parameters"]}
    assert {"200", "400", "413", "415", "422"} <= set(operation["responses"])
    assert "text/html" in operation["requestBody"]["content"]
    fields = description["components"]["schemas"]["Document"]["properties"]
    assert list(fields) == list(unhusk.extract(PAGE).to_dict())
    assert fields["authors"]["items"] == {"type": "string"}


@on_linux
def test_a_large_page_holds_up_neither_health_nor_ordinary_pages_and_waiting_bodies_stay_unread():
    with serving("--workers", 1) as service, ThreadPoolExecutor(12) as threads:
        ordinary = service.workers()
        assert service.ask("/extract", LARGE_PAGE).code == 200
        (large,) = set(service.workers()) - set(ordinary)
        before = peak_bytes(service.process.pid)
        os.kill(large, signal.SIGSTOP)  # as busy as a worker can be
        try:
            page = PAGE + b"<!--" + b" " * 6_000_000
            headers = {"Content-Type": "text/html; charset=utf-8"}
            waiting = [threads.submit(service.ask, "/extract", page, headers) for _ in range(12)]
            for _ in range(30):
                assert service.ask("/health").json["status"] == "ok"
                assert service.ask("/extract", PAGE).code == 200
            assert not any(request.done() for request in waiting)
        finally:
            os.kill(large, signal.SIGCONT)
        assert [request.result().code for request in waiting] == [200] * 12
        assert peak_bytes(service.process.pid) - before < 6 * len(page)


def peak_bytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


@on_linux
def test_a_dead_worker_costs_only_the_request_that_it_held():
    with serving("--workers", 1) as service:
        (worker,) = service.workers()
        os.kill(worker, signal.SIGSTOP)
        held, queued = service.connect(), service.connect()
        for connection in (held, queued):
            connection.request("POST", "/extract", PAGE)
            service.ask("/health")
        os.kill(worker, signal.SIGKILL)
        assert "worker died" in read(held).json["detail"]
        assert read(queued).json["status"] == "ok"
        held.close()
        queued.close()


@on_linux
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_lets_requests_finish_and_leaves_nothing_behind(number):
    with serving("--workers", 1) as service:
        (worker,) = service.workers()
        os.kill(worker, signal.SIGSTOP)
        connection = service.connect()
        connection.request("POST", "/extract", PAGE)
        service.ask("/health")
        os.killpg(service.process.pid, number)
        with pytest.raises(ConnectionError):
            for _ in range(600):
                service.ask("/health")
                time.sleep(0.05)
        os.kill(worker, signal.SIGCONT)
        assert read(connection).json["status"] == "ok"
        connection.close()
        assert service.process.communicate(timeout=60) == (None, "")
        assert service.process.returncode == 0
        assert not Path(f"/proc/{worker}").exists()


def test_workers_end_when_the_service_is_killed():
    with serving("--workers", 1) as service:
        service.process.kill()
        assert service.process.communicate(timeout=60) == (None, "")  # the workers hold stderr open until they end


def refusal(*flags):
    result = subprocess.run([*COMMAND, *map(str, flags)], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    return result.stderr


def test_a_port_in_use_is_one_line(service):
    assert f"cannot listen on 127.0.0.1 port {service.port}" in refusal("--port", service.port)


def test_a_bad_template_folder_stops_the_start(tmp_path):
    assert "holds no .json template" in refusal("--port", 0, "--templates", tmp_path)
    (tmp_path / "site.json").write_text("{")
    assert "site.json" in refusal("--port", 0, "--templates", tmp_path)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['uvicorn'] = None; from unhusk.cli import main; main(['serve', '--port', '0'])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "server" in result.stderr
    assert result.stderr.count("\n") == 1
