"""Invented pages, the files that crawlers keep them in, and a web server on loopback."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = "Content-Type: text/html; charset=utf-8"
CHINESE = "河口的潮汐磨坊在停转九十年之后重新开始磨面，两百多名村民站在海堤上观看了开闸的过程。"


def page(number, extra="", head=""):
    """An article that `number_in` recognises."""
    paragraphs = "".join(
        f"<p>Report {number} from the harbour says that boat {number * 7 + line} landed its catch at dawn, and that the"
        f" crew of {line + 2} sold every crate on the quay before the market opened, as they had hoped to do.</p>"
        for line in range(4)
    )
    return (
        f"<!DOCTYPE html><html><head><title>Harbour report {number}</title>{head}</head><body>"
        "<nav><a href='/'>Home</a> <a href='/news'>News</a> <a href='/tides'>Tides</a></nav>"
        f"<article><h1>Harbour report {number}</h1>{paragraphs}{extra}</article>"
        "<footer>The Quay Gazette. All rights reserved.</footer></body></html>"
    )


def number_in(text):
    return int(re.search(r"Report (\d+) from", text if isinstance(text, str) else text.decode("latin-1"))[1])


def folder_of(path, count):
    path.mkdir()
    for number in range(count):
        (path / f"{number:04d}.html").write_text(page(number))
    return path


def warc_record(url, block, kind="response", *headers):
    media = "application/http; msgtype=response" if block.startswith(b"HTTP/") else "text/html"
    lines = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", f"WARC-Record-ID: <urn:{kind}:{url}>"]
    lines += ["WARC-Date: 2026-03-14T09:00:00Z", f"Content-Type: {media}", f"Content-Length: {len(block)}", *headers]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + block + b"\r\n\r\n"


def http(body, *headers, status="200 OK"):
    body = body.encode() if isinstance(body, str) else body
    return "\r\n".join([f"HTTP/1.1 {status}", *(headers or [HTML])]).encode() + b"\r\n\r\n" + body


def warc_records(numbers, host="quay.example"):
    """A request and a response for each page."""
    for number in numbers:
        yield warc_record(f"http://{host}/{number}", b"GET / HTTP/1.1\r\n\r\n", "request")
        yield warc_record(f"http://{host}/{number}", http(page(number)))


def records_in(folder):
    return [json.loads(line) for path in sorted(folder.glob("*.jsonl")) for line in path.read_text().splitlines()]


def numbers_in(folder):
    return sorted(number_in(record["text"]) for record in records_in(folder))


def errors_in(folder):
    return [json.loads(line) for line in (folder / "errors.log").read_text().splitlines()]


@contextmanager
def web_server():
    """`routes` maps a path to a raw response, to a list of them to give in turn, or to a function of the handler."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, time.monotonic()))
            answer = server.routes.get(self.path, http(page(404), status="404 Not Found"))
            with suppress(OSError):
                if callable(answer):
                    answer = answer(self) or b""
                self.wfile.write(answer.pop(0) if isinstance(answer, list) else answer)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
