"""Where the browser for tests and benchmarks is."""

import shutil

# The headless shell is the same engine without the browser's own interface, and far lighter.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")


def chromium_on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)
