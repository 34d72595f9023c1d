"""Run an app under waitress."""

import logging
import socket
from typing import Any

from flask import Flask
from waitress.server import create_server

from upcard.app.server.public import admission
from upcard.app.web.errors import MAX_UPLOAD_MEGABYTES

THREADS = 12
MOST_CONNECTIONS = 2000
# Up to here the app refuses an upload itself, in words that a page can show.
_OVERSIZE = 2


def waitress_server(app: Flask, listener: socket.socket) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    settings: dict[str, Any] = {"threads": THREADS}
    if proxy := app.config["ACCESS"].proxy:
        settings |= {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for"}}
    if hosting := app.extensions.get("hosting"):
        megabytes = _OVERSIZE * max(hosting.limits.import_size, MAX_UPLOAD_MEGABYTES)
        settings |= {
            "threads": admission.THREADS,
            "connection_limit": MOST_CONNECTIONS,
            "asyncore_use_poll": True,
            "max_request_body_size": megabytes << 20,
        }
    return create_server(app, sockets=[listener], ident="Upcard", **settings)


def run(app: Flask, listener: socket.socket) -> None:
    waitress_server(app, listener).run()
