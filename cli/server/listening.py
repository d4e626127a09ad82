"""The web server's socket. `serve` holds it, so that requests wait and are not refused while the web part restarts."""

import socket

from ...models.errors import QuillprintError
from ...service.settings import Settings


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise QuillprintError(
            f"Cannot listen on {settings.host}, port {settings.port}: {cause}. Choose another --port or --host."
        ) from None


def address_of(listener: socket.socket) -> str:
    """A URL that reaches it from this machine."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
