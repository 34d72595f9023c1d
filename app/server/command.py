"""`upcard serve`: open the trainer in the browser."""

from pathlib import Path

import click

from upcard.app.terminal import options
from upcard.app.terminal.options import WholeNumber


@click.command("serve")
@click.option(
    "--port",
    type=WholeNumber(0, 65535),
    metavar="N",
    help="The port to listen on. Without it: 8021, or the next free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    help="The address to listen on. Give 0.0.0.0 to play from a phone on your network; the "
    "printed link and QR code then carry a key.",
)
@click.option("--no-browser", is_flag=True, help="Print the link, but do not open it.")
@options.data_dir_option
@click.option("--new-key", is_flag=True, help="Change the key, which unpairs every device.")
def command(
    port: int | None, host: str, no_browser: bool, data_dir: Path | None, new_key: bool
) -> None:
    """Open the trainer in your browser."""
    from upcard.app.server.serve import serve

    serve(host, port, data_dir, open_browser=not no_browser, new_key=new_key)
