"""Run the web app under waitress, and say where to find it."""

import logging
import secrets
import socket
import threading
import webbrowser
from functools import partial
from pathlib import Path

import click
from flask import Flask
from waitress.server import create_server

from upcard.app.server.factory import create_app
from upcard.app.server.network import link, listen, reachable_addresses
from upcard.app.server.security import KEY_PARAMETER, LOOPBACK, Access, is_loopback
from upcard.app.server.warm_up import WarmUp, WarmUpStep, table_steps
from upcard.app.store.database import StoreError, usual_folder
from upcard.app.store.history.rebuilding import refresh_totals
from upcard.app.store.settings.profiles import current_profile
from upcard.engine.errors import InputError

THREADS = 12
KEY_BYTES = 16
KEY_FILE = "pairing-key.txt"


def serve(
    host: str, port: int | None, data_dir: Path | None, *, open_browser: bool, new_key: bool
) -> None:
    listener = listen(host, port)
    bound, port_in_use = listener.getsockname()[:2]
    folder = data_dir or usual_folder()
    try:
        app = create_app(folder, refreshes_totals=False)
        with app.extensions["database"].read() as db:
            rules = current_profile(db).rules
    except StoreError as error:
        raise InputError(str(error)) from None
    if new_key:
        pairing_key(folder, renew=True)
    access = LOOPBACK if is_loopback(bound) else Access(pairing_key(folder), _own_names(host))
    app.config["ACCESS"] = access
    refresh = WarmUpStep(
        "Adding up your record", partial(refresh_totals, app.extensions["database"])
    )
    app.extensions["warm_up"] = WarmUp([*table_steps(rules), refresh])

    query = f"?{KEY_PARAMETER}={access.key}" if access.key else ""
    links = [link(address, port_in_use) + query for address in reachable_addresses(bound)]
    _announce(links, pairs=bool(access.key))
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[links[-1]], daemon=True).start()
    _run(app, listener)


def _run(app: Flask, listener: socket.socket) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(app, sockets=[listener], threads=THREADS, ident="Upcard").run()


def pairing_key(folder: Path, renew: bool = False) -> str:
    """It is kept so that a phone stays paired, in its own file so that no export holds it."""
    file = folder / KEY_FILE
    try:
        file.touch(mode=0o600)
        if renew or not file.read_text().strip():
            file.write_text(secrets.token_urlsafe(KEY_BYTES))
        return file.read_text().strip()
    except OSError as error:
        raise InputError(f"Upcard cannot keep its key in {file}: {error.strerror}.") from None


def _own_names(host: str) -> frozenset[str]:
    name = socket.gethostname().lower()
    return frozenset({host.lower(), name, f"{name}.local"})


def _announce(links: list[str], pairs: bool) -> None:
    click.echo(f"Upcard is at {links[0]}")
    for other in links[1:]:
        click.echo(f"       and at {other}")
    if pairs:
        import segno

        click.echo("Scan this with your phone. Anyone with the link can use your Upcard.")
        segno.make_qr(links[0]).terminal(compact=True, border=2)
    click.echo("Press Ctrl-C to stop.")
