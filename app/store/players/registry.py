"""The players, their devices and their links. Only a hash of a cookie or a link is stored."""

import secrets
import time
from hashlib import sha256
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from upcard.app.store.players.shared_file import SharedFile

LINK_MINUTES = 10
MAX_DEVICES = 50
_TOKEN_BYTES = 24
_IS_LIVE = "(expires ISNULL OR expires > :now)"


class Device(NamedTuple):
    id: str  # the hash of its cookie
    player: str
    name: str
    seen: float
    zone: str | None  # its player's


class Link(NamedTuple):
    player: str
    made: float
    expires: float | None  # a recovery link never does, and can be used again


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Registry(SharedFile):
    pragmas = (*SharedFile.pragmas, "secure_delete = ON")
    schema = """
    CREATE TABLE IF NOT EXISTS site (name TEXT NOT NULL);
    INSERT INTO site SELECT lower(hex(randomblob(4))) WHERE NOT EXISTS (SELECT 1 FROM site);
    CREATE TABLE IF NOT EXISTS players (
        id TEXT PRIMARY KEY,
        seen REAL NOT NULL,
        zone TEXT,
        state TEXT NOT NULL DEFAULT 'visiting' CHECK (state IN ('visiting', 'kept', 'deleted'))
    );
    CREATE INDEX IF NOT EXISTS players_by_state ON players (state, seen);
    CREATE TABLE IF NOT EXISTS devices (
        id TEXT PRIMARY KEY,
        player TEXT NOT NULL REFERENCES players,
        name TEXT NOT NULL,
        seen REAL NOT NULL
    );
    CREATE INDEX IF NOT EXISTS devices_by_player ON devices (player);
    CREATE TABLE IF NOT EXISTS links (
        id TEXT PRIMARY KEY,
        player TEXT NOT NULL REFERENCES players,
        made_on TEXT NOT NULL,
        made REAL NOT NULL,
        expires REAL
    );
    CREATE INDEX IF NOT EXISTS links_by_player ON links (player);
    """
    _DEVICES = """SELECT devices.id, player, name, devices.seen, zone
        FROM devices JOIN players ON players.id = player"""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with self.read() as db:
            self.site: str = db.execute("SELECT name FROM site").fetchone()[0]

    def add_player(self) -> str:
        player = secrets.token_hex(16)
        with self.write() as db:
            db.execute("INSERT INTO players (id, seen) VALUES (?, ?)", [player, time.time()])
        return player

    def add_device(self, player: str, name: str) -> str:
        """Returns its cookie. Past `MAX_DEVICES`, the one that has been away longest goes."""
        token = secrets.token_urlsafe(_TOKEN_BYTES)
        with self.write() as db:
            row = [_digest(token), player, name, time.time()]
            db.execute("INSERT INTO devices VALUES (?, ?, ?, ?)", row)
            for device in self.devices(player)[MAX_DEVICES:]:
                self.remove_device(device)
        return token

    def find_device(self, token: str) -> Device | None:
        with self.connection() as db:
            rows = db.execute(f"{self._DEVICES} WHERE devices.id = ?", [_digest(token)]).fetchall()
        return Device(*rows[0]) if rows else None

    def devices(self, player: str) -> list[Device]:
        """The latest seen first."""
        query = f"{self._DEVICES} WHERE player = ? ORDER BY devices.seen DESC"
        with self.read() as db:
            return [Device(*row) for row in db.execute(query, [player])]

    def note_visit(self, device: Device, zone: str | None) -> None:
        with self.write() as db:
            now = time.time()
            db.execute("UPDATE devices SET seen = ? WHERE id = ?", [now, device.id])
            db.execute(
                "UPDATE players SET seen = ?, zone = ? WHERE id = ?", [now, zone, device.player]
            )

    def remove_device(self, device: Device) -> None:
        with self.write() as db:
            db.execute("DELETE FROM devices WHERE id = ?", [device.id])

    def sign_others_out(self, device: Device) -> None:
        """Every link goes too, but for a recovery link that was made on this device."""
        with self.write() as db:
            db.execute("DELETE FROM devices WHERE player = :player AND id != :id", device._asdict())
            db.execute(
                "DELETE FROM links WHERE player = :player AND (expires OR made_on != :id)",
                device._asdict(),
            )

    def add_link(self, device: Device, is_for_recovery: bool) -> str:
        """Returns its token. It takes the place of the player's last link of its kind."""
        token, now = secrets.token_urlsafe(_TOKEN_BYTES), time.time()
        expires = None if is_for_recovery else now + 60 * LINK_MINUTES
        with self.write() as db:
            db.execute(
                "DELETE FROM links WHERE player = ? AND (expires ISNULL) = ?",
                [device.player, is_for_recovery],
            )
            row = [_digest(token), device.player, device.id, now, expires]
            db.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?)", row)
        return token

    def find_link(self, token: str) -> Link | None:
        return self._link("id = :value", _digest(token))

    def recovery_link(self, player: str) -> Link | None:
        return self._link("player = :value AND expires ISNULL", player)

    def use_link(self, token: str) -> Link | None:
        """Of all who try a short-lived link, in any process, one gets it."""
        with self.write() as db:
            link = self.find_link(token)
            db.execute("DELETE FROM links WHERE id = ? AND expires", [_digest(token)])
        return link

    def keep(self, player: str) -> None:
        """Never take this player for an idle visitor."""
        with self.write() as db:
            db.execute(
                "UPDATE players SET state = 'kept' WHERE id = ? AND state = 'visiting'", [player]
            )

    def idle_visitors(self, since: float) -> list[str]:
        return self._players("state = 'visiting' AND seen < ?", since)

    def mark_deleted(self, player: str, if_idle_since: float | None = None) -> bool:
        """From now on nothing leads to the player. The mark stays until their files have gone."""
        with self.write() as db:
            is_marked = db.execute(
                """UPDATE players SET state = 'deleted', zone = NULL
                WHERE id = :id AND (:since ISNULL OR state = 'visiting' AND seen < :since)""",
                {"id": player, "since": if_idle_since},
            ).rowcount
            if is_marked:
                _cut_off(db, player)
        return bool(is_marked)

    def marked_deleted(self) -> list[str]:
        return self._players("state = ?", "deleted")

    def forget(self, player: str) -> None:
        with self.write() as db:
            _cut_off(db, player)
            db.execute("DELETE FROM players WHERE id = ?", [player])

    def _link(self, where: str, value: str) -> Link | None:
        query = f"SELECT player, made, expires FROM links WHERE {where} AND {_IS_LIVE}"
        with self.read() as db:
            row = db.execute(query, {"value": value, "now": time.time()}).fetchone()
        return Link(*row) if row else None

    def _players(self, where: str, value: object) -> list[str]:
        with self.read() as db:
            return [row[0] for row in db.execute(f"SELECT id FROM players WHERE {where}", [value])]


def _cut_off(db: Connection, player: str) -> None:
    for table in ("devices", "links"):
        db.execute(f"DELETE FROM {table} WHERE player = ?", [player])
