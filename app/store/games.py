"""Games at the table, and every shoe and round that they have dealt."""

from hashlib import sha256
from sqlite3 import Connection, Row
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from upcard.app.store.answers import record_answer
from upcard.app.store.database import StoreError
from upcard.app.store.luck import add_round
from upcard.app.store.profiles import current_profile, parsed_profile
from upcard.engine.errors import InputError
from upcard.engine.play.moves import Move
from upcard.engine.play.profile import Profile
from upcard.engine.play.table import Table
from upcard.engine.training.answers import Origin
from upcard.engine.training.game import Game
from upcard.engine.training.game_state import State
from upcard.engine.training.records import RoundRecord

MAIN_GAME = "main"

Value = TypeVar("Value")

_STATE = TypeAdapter(State)
_MOVES = TypeAdapter(list[Move])
_RECORD = TypeAdapter(RoundRecord)


class StoredShoe(NamedTuple):
    """`Table(profile, seed, number, moves[:n])` is this shoe after its first n moves."""

    id: str
    game: str
    started_at: str
    profile: Profile  # at its first deal. Its rounds keep any later settings
    seed: int
    number: int
    moves: list[Move]


def shoe_id(name: str, table: Table) -> str:
    # Links carry this id, and the seed itself would give away the shoes to come.
    return f"{name}-{sha256(str(table.seed).encode()).hexdigest()[:12]}-{table.number}"


def load_game(db: Connection, name: str) -> Game | None:
    """It follows the current profile, unless it is a set game."""
    row = db.execute("SELECT shoe, state FROM games WHERE name = ?", [name]).fetchone()
    shoe = find_shoe(db, row["shoe"]) if row else None
    if not shoe:
        return None
    state = _read(_STATE, row["state"])
    profile = shoe.profile if state.terms else current_profile(db)
    table = _dealt_again(shoe, state.record)
    if not table:
        table = Table(profile, shoe.seed, shoe.number + 1)
        state.record = state.asking = None
    return Game(profile, table, state)


def save_game(db: Connection, name: str, game: Game) -> None:
    """Call it after every move: it stores the latest round, and the answers just graded."""
    table, record, shoe = game.table, game.state.record, shoe_id(name, game.table)
    moves = _MOVES.dump_json(table.moves, exclude_defaults=True).decode()
    db.execute(
        """INSERT INTO shoes (id, game, seed, number, profile, moves) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET profile = excluded.profile, moves = excluded.moves""",
        [shoe, name, table.seed, table.number, table.first_profile.to_json(), moves],
    )
    state = _STATE.dump_json(game.state).decode()
    db.execute("REPLACE INTO games VALUES (?, ?, ?)", [name, shoe, state])
    if record:
        given_up = sum(verdict.cost for verdict in record.verdicts)
        summary = [sum(record.bets), record.won, given_up, record.is_practice]
        db.execute(
            "REPLACE INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?)",
            [shoe, record.number, *summary, _RECORD.dump_json(record).decode()],
        )
    origin = game.state.terms.origin if game.state.terms else Origin.TABLE
    if record:
        add_round(db, shoe, record, table.first_profile, origin)
    for round_number, position, verdict in game.graded:
        answer = verdict.as_answer(shoe=shoe, round=round_number)
        record_answer(db, answer, table.profile, origin, f"{shoe}/{round_number}/{position}")
    game.graded.clear()


def find_shoe(db: Connection, shoe: str) -> StoredShoe | None:
    row = db.execute("SELECT * FROM shoes WHERE id = ?", [shoe]).fetchone()
    return _stored_shoe(row) if row else None


def rounds_of(db: Connection, shoe: str) -> list[RoundRecord]:
    rows = db.execute("SELECT record FROM rounds WHERE shoe = ? ORDER BY number", [shoe])
    return [_read(_RECORD, row["record"]) for row in rows]


def _read(kind: TypeAdapter[Value], text: str) -> Value:
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        raise StoreError(
            "A stored game is damaged, and Upcard has left it as it is. A reset on the Progress "
            "page makes a backup and starts afresh."
        ) from error


def _stored_shoe(row: Row) -> StoredShoe:
    profile, moves = parsed_profile(row["profile"]), _read(_MOVES, row["moves"])
    return StoredShoe(
        row["id"], row["game"], row["started_at"], profile, row["seed"], row["number"], moves
    )


def _dealt_again(shoe: StoredShoe, latest: RoundRecord | None) -> Table | None:
    """None if the seed now gives other cards than were shown, as after a change to the shuffle."""
    try:
        table = Table(shoe.profile, shoe.seed, shoe.number, shoe.moves)
    except InputError:
        return None
    dealt = (len(table.rounds) - 1, table.rounds[-1].shown) if table.rounds else None
    return table if dealt == (latest and (latest.number, latest.shown)) else None
