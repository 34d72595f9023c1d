"""Kill the server at random moments, and check that nothing it acknowledged is lost.

python -m benchmarks.kills [--kills N] [--seed N]
"""

import argparse

from tests.support.kills import kill_repeatedly


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(kill_repeatedly(arguments.kills, arguments.seed))


if __name__ == "__main__":
    main()
