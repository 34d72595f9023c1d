"""A record of any size: a careless scripted counter's answers, repeated day after day."""

from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from tests.support.drill_player import open_replies
from tests.support.learners import Learner
from upcard.app.store.database import Database
from upcard.app.store.history.answers import record_answer
from upcard.app.store.settings.profiles import save_profile
from upcard.engine.play.profile import Profile

ANSWERS_A_DAY, ANSWERS_A_ROUND = 500, 3
SLIP_RATE = 0.1
QUESTION = "10,6 against 10 at a count of +2"  # of a usual length
COUNTER = Profile(goal="counting", bankroll=1_000_000)


class Careless(Learner):
    def __post_init__(self):
        super().__post_init__()
        self.answers, self.rounds = [], []

    def note(self, answer, profile, origin):
        super().note(answer, profile, origin)
        self.answers += [(answer, profile, origin)] * answer.scored

    def reply(self, question):
        replies = open_replies(question, self.profile)
        slips = replies and self.random.random() < SLIP_RATE
        return self.random.choice(replies) if slips else super().reply(question)

    def keep_round(self, game):
        self.rounds += [game.state.record] * (game.state.record.won is not None)


def fill(database: Database, answers: int) -> None:
    learner, now = Careless(COUNTER, miss_rate=0.03, deck_bias=0.3), datetime.now().astimezone()
    learner.practise(30).play(1000, learner.keep_round)
    Random(1).shuffle(learner.answers)
    with database.write() as db:
        save_profile(db, COUNTER)
        for number, (answer, profile, origin) in zip(range(answers), cycle(learner.answers)):
            at = now - timedelta((answers - number) // ANSWERS_A_DAY)
            record_answer(db, answer, QUESTION, profile, origin, f"made-up/{number}", at)
