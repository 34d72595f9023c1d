"""Merge profiles and preferences. Nothing that is set here changes, but for an older trip."""

from itertools import chain, count

from upcard.app.store.settings.profiles import current_profile, list_profiles, switch_profile
from upcard.app.store.settings.trips import planned_trip
from upcard.app.store.transfer.merging import Merge
from upcard.app.store.transfer.tables import has_row, put_row
from upcard.engine.counting.count import MAX_NAME_LENGTH
from upcard.engine.play.profile import Profile

_ROOM_FOR_A_NUMBER = 6


def merge_settings(merge: Merge) -> None:
    _take_later_trip(merge)
    if any(has_row(merge.here, table, "TRUE") for table in ("profiles", "answers")):
        _add_profiles(merge)
    else:
        _take_settings(merge)


def _take_later_trip(merge: Merge) -> None:
    here, file, added = merge
    for row in file.execute("SELECT * FROM trip"):
        if not has_row(here, "trip", "changed_at >= ?", row["changed_at"]):
            added.took_trip = planned_trip(here) != planned_trip(file)
            put_row(here, "trip", row)


def _take_settings(merge: Merge) -> None:
    """An installation that has never been used takes the file's settings as they are."""
    here, file, added = merge
    for row in file.execute("SELECT * FROM profiles ORDER BY rowid"):
        put_row(here, "profiles", row)
        added.profiles.append(row["name"])
    for row in file.execute("SELECT * FROM preferences"):
        here.execute("INSERT INTO preferences VALUES (?, ?) ON CONFLICT DO NOTHING", row)
    added.took_settings = bool(added.profiles)


def _add_profiles(merge: Merge) -> None:
    """Add the file's profiles, but none whose settings are here already under any name."""
    here, file, added = merge
    kept = list_profiles(here)
    for profile in list_profiles(file):
        is_known = any(ours.model_copy(update={"name": profile.name}) == profile for ours in kept)
        if is_known or profile == Profile():
            continue
        switch_profile(here, current_profile(here).name)  # the default may never have been saved
        stem = profile.name[: MAX_NAME_LENGTH - _ROOM_FOR_A_NUMBER]
        names = chain([profile.name], (f"{stem} ({number})" for number in count(2)))
        name = next(name for name in names if all(name != ours.name for ours in kept))
        kept.append(profile.model_copy(update={"name": name}))
        put_row(here, "profiles", {"name": name, "profile": kept[-1].to_json()})
        added.profiles.append(name)
