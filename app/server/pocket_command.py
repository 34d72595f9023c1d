"""`upcard pocket`. It is here because it draws pages, and so builds the web app."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from upcard.app.terminal import options
from upcard.engine.errors import InputError, quoted

_OUR_PAGE = b'<script type="application/gzip" id="pack">'


@click.command("pocket")
@click.option(
    "--output",
    required=True,
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write the site to. It is made if need be.",
)
@options.data_dir_option
def command(output: Path, data_dir: Path | None) -> None:
    """Write the offline trainer as a static site, with your game but none of your record."""
    from upcard.app.features.pocket.site import static_site
    from upcard.app.server.factory import create_app
    from upcard.app.store.database import FILE_NAME, StoreError, usual_folder
    from upcard.app.web.context import current_profile, database

    folder, page = data_dir or usual_folder(), output / "index.html"
    with options.writing(output):
        if output.resolve() in (folder.resolve(), *folder.resolve().parents):
            raise InputError(f"{quoted(output, 200)} holds your record, and a site is for anyone.")
        if page.exists() and _OUR_PAGE not in page.read_bytes():
            raise InputError(f"{quoted(page, 200)} is another site's page. Choose another folder.")
        output.mkdir(parents=True, exist_ok=True)
    if not (is_set_up := (folder / FILE_NAME).exists()):
        click.echo(f"Upcard has stored nothing in {folder}, so this is the default game.", err=True)
    try:
        with TemporaryDirectory() as blank:
            app = create_app(folder if is_set_up else Path(blank), refreshes_totals=False)
            with app.test_request_context():
                app.preprocess_request()  # for the player's currency
                profile = current_profile()
                database().close()
                click.echo(f"Dealing questions for {profile.rules}…", err=True)
                files = static_site(profile)
    except StoreError as error:
        raise click.ClickException(str(error)) from None
    for name, content in files.items():
        with options.writing(output / name):
            (output / name).write_bytes(content)
    click.echo(
        f"Wrote {page} ({len(files[page.name]) / 1e6:.1f} MB), which opens from disk.\n"
        "For an iPhone, put the folder on any static HTTPS host, open it in Safari, and choose "
        "Share, Add to Home Screen."
    )
