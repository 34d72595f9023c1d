"""The trainer as a static site, which anyone may find. So nothing of the record goes into it."""

from random import Random

from upcard.app.features.pocket.files import site_files
from upcard.app.features.pocket.pack import Player, compressed, deal_pack
from upcard.app.ui import clock
from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.costs.leaks import assess
from upcard.engine.training.coach.practice.days import PracticeDay
from upcard.engine.training.coach.practice.schedule import usual_rounds
from upcard.engine.training.coach.record.memory import PlayerRecord
from upcard.engine.training.drills.packs import unnamed


def static_site(profile: Profile) -> dict[str, bytes]:
    """Its files, by name. The questions are a newcomer's, so that they give away no weak spot."""
    newcomer = assess(PlayerRecord(), unnamed(profile))
    player = Player(newcomer, PracticeDay(clock.today(), usual_rounds(newcomer)))
    return site_files(compressed(deal_pack(player, Random())))
