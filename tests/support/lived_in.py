"""An app with something stored of every kind, for the tests that visit all its pages."""

import sqlite3
import time
from contextlib import closing
from dataclasses import replace

from werkzeug.datastructures import ImmutableMultiDict

from tests.support.table_player import always_stands, counter, play_shoe
from upcard.app.features.lab.planning.form import form_values
from upcard.app.server.factory import create_app
from upcard.app.store.settings.profiles import save_profile
from upcard.engine.counting.notation import count_text
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.training.table.game import Game
from upcard.engine.training.table.options import TableOptions

NAME = "=1+1\"'></script><img src=x>{{7*7}}"
# These take no input, and run the engine's own checks for many seconds.
SLOW = ("/method/report", "/method/report.json")


class Site:
    """An app that has been lived in, and that forgets each visit."""

    def __init__(self, folder):
        self.app = create_app(folder)
        self.client, self.database = self.app.test_client(), self.app.extensions["database"]
        self.saved = sqlite3.connect(":memory:")
        self.faults, self.asked, self.replies = [], set(), []
        asked = self.asked

        class NotingFields(ImmutableMultiDict):
            def __getitem__(self, name):
                asked.add(name)
                return super().__getitem__(name)

        self.app.request_class = type(
            "Request", (self.app.request_class,), {"parameter_storage_class": NotingFields}
        )

    def remember(self):
        with closing(sqlite3.connect(self.database.path)) as live:
            self.saved = sqlite3.connect(":memory:")
            live.backup(self.saved)

    def forget(self):
        with closing(sqlite3.connect(self.database.path)) as live:
            live.execute("PRAGMA synchronous = OFF")
            self.saved.backup(live)

    def send(self, visit):
        if visit.path in SLOW:
            return None
        response = visit.send(self.client)
        if response.status_code >= 500 or "Content-Security-Policy" not in response.headers:
            self.faults.append(f"{response.status_code} for {visit}"[:400])
        return response

    def finish(self, address, fields):
        response = self.client.post(address, data=fields)
        assert response.status_code < 400, address
        while (queue := self.app.extensions.get("jobs")) and queue.unfinished():
            time.sleep(0.01)


def live_in(site):
    profile = counter("2D H17 LS", name=NAME)
    profile = profile.changed(count=replace(profile.count, name=NAME), indices=profile.indices)
    with site.database.write() as db:
        save_profile(db, profile)
    site.finish("/progress/reset", {"confirmed": "yes"})
    game = Game.start(profile, 1, 0, TableOptions(mode="quiz"))
    play_shoe(site.database, "main", game, always_stands)
    counting = Plan.of(name=NAME, rounds=50_000, seed=1, bets={"ramp": "2:4"})
    for plan in (counting.changed(try_every_action=True), counting.changed(trip={"rounds": 50})):
        fields = {name: text for name, text in form_values(plan).items() if text}
        site.finish("/lab/runs", fields)
    site.finish("/lab/runs", fields | {"sweep": "penetration", "sweep_penetration": "60;70"})
    own = {"count": count_text(profile.count), "indices": "profile"}
    site.finish("/lab/study", {"rules": "2D", "shoes": 4, "per_shoe": 1, "seed": 1, **own})
    site.finish("/lab/runs/4/name", {"name": NAME})
    site.finish("/progress/me", {})
