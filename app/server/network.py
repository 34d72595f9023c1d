"""The socket that the server listens on, and the addresses that reach it."""

import errno
import ipaddress
import os
import socket
from contextlib import suppress

from upcard.engine.errors import InputError, quoted

USUAL_PORTS = range(8021, 8041)
ANY_FREE_PORT = 0
_HOME_NETWORKS = ("192.168.", "10.")  # containers' bridges take 172
# Reserved for examples, so only the default route leads to them.
_NOWHERE = {socket.AF_INET: "192.0.2.1", socket.AF_INET6: "2001:db8::1"}
_DISCARD_PORT = 9


def listen(host: str, port: int | None) -> socket.socket:
    """A port that was named is the only one tried."""
    if port is None:
        for usual in USUAL_PORTS:
            with suppress(InputError):
                return listen(host, usual)
        return listen(host, ANY_FREE_PORT)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"Port {port} cannot be used: {os.strerror(code).lower()}. "
                "Name another, or leave --port out."
            ) from None
        raise InputError(
            f"{quoted(host)} is not an address of this computer. "
            "To play from a phone, use --host 0.0.0.0."
        ) from None


def reachable_addresses(bound: str) -> list[str]:
    """The addresses that lead to a socket bound to this one, the likeliest for a phone first."""
    if not ipaddress.ip_address(bound).is_unspecified:
        return [bound]
    import psutil

    family = socket.AF_INET6 if ":" in bound else socket.AF_INET
    states, routed = psutil.net_if_stats(), default_route_address(family)
    ranks = {}
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == family and name in states and states[name].isup:
                address = ipaddress.ip_address(entry.address)
                # A VPN may hold the default route, but no phone is at the other end of its tunnel.
                is_tunnel = "pointopoint" in states[name].flags
                is_at_home = entry.address.startswith(_HOME_NETWORKS)
                rank = (address.is_loopback, is_tunnel, entry.address != routed, not is_at_home)
                if not address.is_link_local:
                    ranks[entry.address] = rank
    return sorted(ranks, key=ranks.__getitem__)


def default_route_address(family: socket.AddressFamily) -> str | None:
    """None with no such route. Connecting a datagram socket picks a route and sends nothing."""
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as unused:
        unused.connect((_NOWHERE[family], _DISCARD_PORT))
        return str(unused.getsockname()[0])
    return None


def link(address: str, port: int) -> str:
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
