"""What a review says where the settings changed in mid-shoe."""

from upcard.app.ui.formats import listed
from upcard.engine.play.profile import Profile


def changed_settings(old: Profile, new: Profile) -> str:
    """Such as `the count (KO) and the indices`. Empty if nothing changed that bears on play."""
    spots = new.bets.spots
    settings = {
        f"the profile (“{new.name}”)": old.name != new.name,
        f"counting ({'on' if new.is_counting else 'off'})": old.goal != new.goal,
        f"the count ({new.count.name})": new.is_counting and old.count != new.count,
        "the indices": new.is_counting and old.indices != new.indices,
        "the bets": old.bets.model_copy(update={"spots": spots}) != new.bets,
        "the cover": new.is_counting and old.cover != new.cover,
        f"your spots ({spots})": old.bets.spots != spots,
        f"the other players ({new.other_players})": old.other_players != new.other_players,
    }
    return listed(words for words, has_changed in settings.items() if has_changed)
