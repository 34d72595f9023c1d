"""Time another release's simulator on one core. `simulator.py` runs this with its Python.

It prints "ready", then answers each plan on standard input with one line of JSON.
"""

import json
import sys
import time

from upcard.engine.simulation.run import Plan, Runner, simulate  # every release has them there

if __name__ == "__main__":
    print("ready", flush=True)
    for line in sys.stdin:
        plan = Plan.of(**json.loads(line))
        simulate(plan.changed(rounds=1))
        started = time.process_time()
        result = simulate(plan, Runner(workers=1))
        seconds = time.process_time() - started
        figures = {"ev": result.ev_per_round, "error": result.standard_error}
        print(json.dumps(figures | {"rounds": result.rounds, "seconds": seconds}), flush=True)
