"""How a server was asked to run. Each of its processes builds its app from the same options."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from upcard.app.web.public.limits import Limits
from upcard.engine.errors import InputError, quoted

_HTTPS_PORT = 443
_HOST = re.compile(r"[a-z0-9._-]+|[0-9a-f:.]+")


class Access(NamedTuple):
    """Loopback names and `names` are always answered to. With `any_address`, so is an IP."""

    key: str | None = None
    names: frozenset[str] = frozenset()
    any_address: bool = False
    site: str | None = None  # the host and port that users see, behind an HTTPS proxy
    proxy: str | None = None  # the one address whose forwarded headers are believed


class ServerOptions(NamedTuple):
    access: Access = Access()
    limits: Limits | None = None  # a public server's
    scheduler: str | None = None
    lane_ports: tuple[int, ...] = ()  # in the order of the lanes
    lane_secret: str = ""


def site_of(url: str) -> str:
    """The host and port of `--url`, as a browser writes them."""
    try:
        parts = urlsplit(url.strip())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        parts, name, port = urlsplit(""), "", None
    if parts.scheme != "https" or not _HOST.fullmatch(name) or "@" in parts.netloc or port == 0:
        raise InputError(
            f"--url takes an address such as https://upcard.example.org, not {quoted(url)}."
        )
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise InputError(f"Upcard needs a host name to itself, with no path: not {quoted(url)}.")
    name = f"[{name}]" if ":" in name else name
    return name if port in (None, _HTTPS_PORT) else f"{name}:{port}"
