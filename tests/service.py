"""A real `unhusk serve` process, for the tests of the service and of its page."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).parent.parent / "examples"
COMMAND = [sys.executable, "-m", "unhusk", "serve"]


class Reply(NamedTuple):
    code: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Service(NamedTuple):
    process: subprocess.Popen
    port: int

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def ask(self, target, body=None, headers=None, method=None):
        connection = self.connect()
        try:
            connection.request(method or ("GET" if body is None else "POST"), target, body, headers or {})
            return read(connection)
        finally:
            connection.close()

    def workers(self):
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        return [int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def read(connection):
    response = connection.getresponse()
    return Reply(response.status, response.headers, response.read().decode())


@contextmanager
def serving(*flags):
    command = [*COMMAND, "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            line = process.stderr.readline()
            found = re.fullmatch(r"unhusk: listening on http://127\.0\.0\.1:(\d+)/\n", line)
            assert found, line
            yield Service(process, int(found[1]))
        finally:
            process.terminate()


def story(number):
    """Pages of one site: the example page, with a different story each."""
    page = (EXAMPLES / "page.html").read_text(encoding="utf-8")
    start, end = page.index("<h1>"), page.index("</article>")
    words = ["harbour", "orchard", "viaduct", "lighthouse"][number]
    text = "".join(
        f"<p>The {words} was the subject of a meeting on day {day}, where residents spoke for two hours about "
        f"the {words} and the repairs that it needs before winter, and then agreed to meet again.</p>"
        for day in range(4)
    )
    return f'{page[:start]}<h1>News of the {words}</h1><div class="article-body">{text}</div>{page[end:]}'
