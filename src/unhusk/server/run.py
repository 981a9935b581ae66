"""Listen on a port until a signal says to stop."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn

from unhusk import UnhuskError
from unhusk.server.app import create_app
from unhusk.server.intake import Intake
from unhusk.server.jobs import Settings

_GRACE_SECONDS = 25
"""How long requests may take to finish after a signal. Kubernetes kills a process after 30."""


def run(settings: Settings, host: str, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl+C. `announce` is given the service's address once it is listening."""
    intake = Intake(settings, workers)
    config = uvicorn.Config(
        create_app(intake),
        workers=1,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=75,  # longer than clients and proxies keep an idle connection, so that they close it
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # After a clean stop, uvicorn raises the signal again at the handler that it found. This one lets us exit with 0.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)

    async def serve() -> None:
        with _listen(host, port) as listener:
            async with intake.running():
                announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
                await server.serve([listener])

    asyncio.run(serve(), loop_factory=config.get_loop_factory())


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise UnhuskError(f"cannot listen on {host} port {port}: {reason}; try another --port or --host") from error
    # asyncio leaves Nagle's algorithm on for sockets made this way, which would delay each answer's body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
