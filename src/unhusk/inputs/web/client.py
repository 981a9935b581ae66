"""Download one address, within limits."""

import asyncio
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple

import httpx2

from unhusk.inputs.lists import without_password
from unhusk.inputs.pages import FetchError, too_large
from unhusk.inputs.reading import Reading
from unhusk.inputs.web import guard
from unhusk.inputs.web.guard import Guard, Trust
from unhusk.inputs.web.manners import LONGEST_WAIT, Host, retry_after

MAX_REDIRECTS = 10
_ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB to be parsed
_HOSTS_KEPT = 2000
_PASSING = (408, 429, 500, 502, 503, 504)
_NEVER_PAGES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class Answer(NamedTuple):
    """A response, read to its end."""

    status: int
    headers: httpx2.Headers
    content: bytes
    url: httpx2.URL
    trust: Trust
    """What the addresses in it deserve."""


class Client:
    """A polite client also obeys robots.txt and keeps a pace for each host."""

    def __init__(self, reading: Reading, polite: bool, transport: httpx2.AsyncBaseTransport | None = None) -> None:
        self._reading, self._polite = reading, polite
        self._hosts: dict[str, Host] = {}
        self.http = httpx2.AsyncClient(
            headers={"User-Agent": reading.user_agent, "Accept": _ACCEPT},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # cookies last for one chain of redirects
            timeout=None,  # these would limit each read; `_request` limits the whole
            transport=transport,
        )

    async def get(self, url: str, trust: Trust) -> Answer:
        """Follow redirects to a successful answer, or raise an `UnhuskError`."""
        try:
            answer = await self._follow(httpx2.URL(url), trust, is_robots=False)
        except (httpx2.InvalidURL, UnicodeError) as error:
            raise FetchError(f"the address is not valid: {error}", "bad_address") from error
        if not 200 <= answer.status < 300:
            raise _http_error(answer)
        return answer

    async def _follow(self, url: httpx2.URL, trust: Trust, is_robots: bool) -> Answer:
        cookies = httpx2.Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            answer = await self._try(url.copy_with(fragment=None), trust, cookies, is_robots)
            if answer.status not in (301, 302, 303, 307, 308) or "location" not in answer.headers:
                return answer
            url, trust = url.join(answer.headers["location"]), answer.trust
        raise FetchError(f"there are more than {MAX_REDIRECTS} redirects", "redirect")

    async def _try(self, url: httpx2.URL, trust: Trust, cookies: httpx2.Cookies, is_robots: bool) -> Answer:
        watch, host = Guard(url, trust), self._host(url.host)
        if self._polite and not is_robots:
            robots = url.copy_with(raw_path=b"/robots.txt")
            await host.check_robots(without_password(str(url)), str(robots), lambda: self._robots(robots, trust))
        tries = 0
        while True:
            if not is_robots:
                await host.take_turn()
            backoff, may_retry = min(0.5 * 2**tries, LONGEST_WAIT), tries < self._reading.retries
            try:
                answer = await self._request(url, watch, cookies, is_robots)
            except TimeoutError as error:
                raise FetchError(f"no complete answer in {self._reading.timeout:g} seconds", "timeout") from error
            except httpx2.HTTPError as error:
                if not (may_retry and isinstance(error, httpx2.NetworkError | httpx2.RemoteProtocolError)):
                    raise FetchError(f"the request failed: {str(error) or type(error).__name__}") from error
            else:
                if answer.status not in _PASSING:
                    return answer
                host.hold(asked := retry_after(answer.headers.get("retry-after", "")))
                if not may_retry or asked > LONGEST_WAIT:
                    return answer
                backoff = max(backoff, asked)
            await asyncio.sleep(backoff)
            tries += 1

    async def _request(self, url: httpx2.URL, watch: Guard, cookies: httpx2.Cookies, is_robots: bool) -> Answer:
        limit = _ROBOTS_BYTES if is_robots else self._reading.max_bytes
        async with asyncio.timeout(self._reading.timeout):
            await watch.check_name(guard.resolve)
            request = self.http.build_request("GET", url, extensions={"trace": watch.check_peer})
            cookies.set_cookie_header(request)
            response = await self.http.send(request, stream=True)
            try:
                cookies.extract_cookies(response)
                content = bytearray()
                if response.is_success and not response.headers.get("content-type", "").lower().startswith(
                    _NEVER_PAGES
                ):
                    async for chunk in response.aiter_bytes():  # decompressed, at most 1 MiB at a time
                        content += chunk
                        if len(content) > limit:
                            if is_robots:
                                break
                            raise too_large(limit)
            finally:
                await response.aclose()
        return Answer(response.status_code, response.headers, bytes(content), url, watch.trust)

    async def _robots(self, url: httpx2.URL, trust: Trust) -> str:
        try:
            answer = await self._follow(url, trust, is_robots=True)
        except FetchError as error:
            if error.outcome == "redirect":  # RFC 9309 lets endless redirects count as a missing file
                return ""
            raise
        if answer.status == 429 or answer.status >= 500:
            raise _http_error(answer)
        return answer.content.decode("utf-8-sig", "replace")

    def _host(self, name: str) -> Host:
        known = self._hosts.pop(name, None)
        host = self._hosts[name] = known or Host(self._reading.delay if self._polite else 0)
        if len(self._hosts) > _HOSTS_KEPT:
            del self._hosts[next(iter(self._hosts))]
        return host


def _http_error(answer: Answer) -> FetchError:
    reason = f"the server answered HTTP {answer.status} {httpx2.codes.get_reason_phrase(answer.status)}".strip()
    if wait := answer.headers.get("retry-after"):
        reason += f" (Retry-After: {wait[:40]})"
    return FetchError(reason, "http_error")
