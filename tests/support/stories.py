"""The coach's sentences as a reader sees them, with no store or server."""

from flask import Flask

from upcard.app.server.factory import ROOT
from upcard.app.server.templating import set_up_templates

_APP = Flask(__name__, root_path=str(ROOT))
set_up_templates(_APP)


def _story(macro, *arguments):
    stories = _APP.jinja_env.get_template("coach/stories.html").module
    return " ".join(getattr(stories, macro)(*arguments).striptags().split())


def leak_story(leak, assessment):
    return _story("leak_story", leak, assessment)


def next_story(practice, assessment):
    return _story("next_story", practice, assessment)
