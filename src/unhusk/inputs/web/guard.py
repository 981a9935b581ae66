"""Keep an address that a stranger supplied, in a redirect, a sitemap or a page, from reaching a private network."""

import asyncio
import ipaddress
import socket
from collections.abc import Awaitable, Callable
from typing import Any, Literal
from urllib.request import getproxies, proxy_bypass

import httpx2

from unhusk.inputs.pages import FetchError

type Trust = Literal["own", "private", "public"]
"""Who gave an address: the user, a server on a private network, or a public one."""
type Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


async def resolve(host: str) -> list[str]:
    """A host's IP addresses."""
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class Guard:
    """Watches one request. Afterwards `trust` is what the addresses in its answer deserve."""

    def __init__(self, url: httpx2.URL, trust: Trust) -> None:
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise FetchError("only http and https addresses with a valid host are fetched", "bad_address")
        self._host, self._given = url.raw_host.decode("ascii"), trust
        self._is_proxied = bool({url.scheme, "all"} & getproxies().keys()) and not proxy_bypass(self._host)
        self.trust: Trust = "public"

    async def check_name(self, resolver: Resolver) -> None:
        """Refuse before connecting."""
        try:
            addresses = await resolver(self._host)
        except (OSError, UnicodeError) as error:
            if self._is_proxied:  # only the proxy can look it up
                return
            raise FetchError(f"the host {self._host} cannot be found: {error}") from error
        for address in addresses:
            self._check(address)
        if self._given != "public" and not any(_address(address).is_global for address in addresses):
            self.trust = "private"

    async def check_peer(self, event: str, details: dict[str, Any]) -> None:
        """An httpx `trace` hook. A name may resolve differently the second time, so look before anything is sent."""
        if event == "connection.connect_tcp.complete" and not self._is_proxied:
            stream = details["return_value"]
            peer = stream.get_extra_info("server_addr")[0]
            try:
                self._check(peer)
            except FetchError:
                await stream.aclose()
                raise
            if _address(peer).is_global:
                self.trust = "public"

    def _check(self, address: str) -> None:
        ip = _address(address)
        # Link-local addresses are where clouds keep their credentials; no intranet has a reason to link there.
        if self._given != "own" and (ip.is_link_local or (self._given == "public" and not ip.is_global)):
            raise FetchError(f"a server pointed to {self._host}, which is the private address {ip}", "private_address")


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    ip = ipaddress.ip_address(text)
    if isinstance(ip, ipaddress.IPv6Address):
        return ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip
    return ip
