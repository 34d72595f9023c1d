"""What a view can ask of the running app."""

from flask import current_app

from upcard.app.store.database import Database
from upcard.app.store.settings import profiles
from upcard.engine.play.profile import Profile


def database() -> Database:
    """Hand this to a background thread, which has no app context of its own."""
    found: Database = current_app.extensions["database"]
    return found


def current_profile() -> Profile:
    with database().read() as db:
        return profiles.current_profile(db)
