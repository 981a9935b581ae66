"""What a host allows: its robots.txt (RFC 9309) and the pace of requests."""

import asyncio
import email.utils
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from protego import Protego

from unhusk.inputs.pages import FetchError

LONGEST_WAIT = 120
_AGENT = "unhusk"
_KEEP_RULES, _KEEP_FAILURE = 24 * 3600, 60


class Host:
    """One host's rules and clock."""

    def __init__(self, delay: float) -> None:
        self._delay = self._asked_delay = delay
        self._last = self._not_before = -float("inf")
        self._turn, self._lookup = asyncio.Lock(), asyncio.Lock()
        self._rules: dict[str, tuple[float, Protego | FetchError]] = {}

    async def check_robots(self, url: str, robots_url: str, download: Callable[[], Awaitable[str]]) -> None:
        """Raise unless robots.txt allows `url`. A server that fails to give the file allows nothing."""
        async with self._lookup:
            if self._rules.get(robots_url, (-float("inf"),))[0] < time.monotonic():
                try:
                    self._rules[robots_url] = (time.monotonic() + _KEEP_RULES, Protego.parse(await download()))
                except FetchError as error:
                    if error.outcome == "private_address":  # that depends on who gave the address, not on the host
                        raise
                    self._rules[robots_url] = (time.monotonic() + _KEEP_FAILURE, error)
        rules = self._rules[robots_url][1]
        if isinstance(rules, FetchError):
            raise FetchError(f"robots.txt cannot be read: {rules}", rules.outcome)
        if not rules.can_fetch(url, _AGENT):
            raise FetchError("robots.txt disallows it", "robots")
        self._delay = max(self._asked_delay, rules.crawl_delay(_AGENT) or 0)

    def hold(self, seconds: float) -> None:
        """Send the host nothing for a while."""
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    async def take_turn(self) -> None:
        """Wait until the next request may start."""
        async with self._turn:
            while (wait := max(self._not_before, self._last + self._delay) - time.monotonic()) > 0:
                if wait > max(LONGEST_WAIT, self._asked_delay):
                    raise FetchError(f"the host asks for a pause of {wait:.0f} seconds", "rate_limited")
                await asyncio.sleep(wait)
            self._last = time.monotonic()


def retry_after(header: str) -> float:
    """The seconds that a `Retry-After` header asks for, as a number or as a date (RFC 9110, 10.2.3)."""
    if header.strip().isdecimal():
        return float(header[:20])
    with suppress(OverflowError, ValueError):
        if date := email.utils.parsedate_tz(header):
            return email.utils.mktime_tz(date) - time.time()
    return 0
