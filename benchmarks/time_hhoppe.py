"""Time hhoppe/blackjack's simulator on one core. `simulator.py` runs this with the peer's Python.

It prints "ready", then answers each number of rounds on standard input with one line of JSON.
"""

import contextlib
import json
import os
import sys
import time
import types
from pathlib import Path

# The peer is a notebook that runs its experiments on import; its simulator is all above this.
END_OF_SIMULATOR = "def test_monte_carlo_house_edge_cpu"


def load(folder: Path) -> types.ModuleType:
    os.environ["EFFORT"] = "2"  # the level at which it inlines its inner loop
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    source = (folder / "blackjack.py").read_text(encoding="utf-8").partition(END_OF_SIMULATOR)[0]
    peer = sys.modules["blackjack"] = types.ModuleType("blackjack")
    exec(compile(source, folder / "blackjack.py", "exec"), vars(peer))
    return peer


def timed(peer: types.ModuleType, rounds: int) -> dict[str, float]:
    """6D H17 DAS SP4 with no surrender, dealt to 234 cards: Upcard's default game."""
    rules, started = peer.Rules(late_surrender=False, cut_card=234), time.process_time()
    edge, played, sd = peer.monte_carlo_house_edge_cpu(
        rules, peer.Strategy(), rounds, parallel=False, quiet=True
    )
    seconds = time.process_time() - started
    return {"ev": -edge, "error": sd / played**0.5, "rounds": played, "seconds": seconds}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        module = load(Path(sys.argv[1]))
        timed(module, 100_000)
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(timed(module, int(line))), flush=True)
