"""Running a request again in a lane's process, over loopback."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse
from urllib.parse import quote
from wsgiref.util import is_hop_by_hop

from flask import Response, abort, current_app, g, request

from upcard.app.web.public.lanes import Lane

LANE_ADDRESS = "127.0.0.1"
_PASS = "Upcard-Pass"  # the lanes' secret, then the visitor, then their cookie
_CHUNK_BYTES = 1 << 16
_SET_AGAIN = ("date", "server", "expect")


def forward(lane: Lane) -> Response:
    headers = dict(_end_to_end(request.headers.items()))
    headers[_PASS] = f"{current_app.config['LANE_SECRET']} {g.visitor} {g.token}"
    body = request.environ["wsgi.input"] if request.content_length else None
    if body:
        body.seek(0)  # waitress holds the whole body, and the view may have read it
    target = f"{quote(request.path)}?{quote(request.query_string, safe='%&=+')}"
    port = current_app.config["LANE_PORTS"][lane]
    connection = HTTPConnection(LANE_ADDRESS, port, blocksize=_CHUNK_BYTES)
    try:
        connection.request(request.method, target, body, headers)
        reply = connection.getresponse()
    except (OSError, HTTPException):
        connection.close()
        abort(503, "The server was restarted before it had finished that. Try again.")
    return Response(_content(connection, reply), reply.status, _end_to_end(reply.getheaders()))


def forwarded_visitor() -> tuple[str, str]:
    """In a lane: who the request was admitted as, and their cookie."""
    secret, _, rest = request.headers.get(_PASS, "").partition(" ")
    if not secrets.compare_digest(secret.encode(), current_app.config["LANE_SECRET"].encode()):
        abort(403, "This port is for Upcard’s own use. Use the link that it printed.")
    visitor, _, token = rest.partition(" ")
    return visitor, token


def _end_to_end(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [
        (name, value)
        for name, value in headers
        if not is_hop_by_hop(name) and name.lower() not in _SET_AGAIN
    ]


def _content(connection: HTTPConnection, reply: HTTPResponse) -> Iterator[bytes]:
    with closing(connection):
        while chunk := reply.read(_CHUNK_BYTES):
            yield chunk
