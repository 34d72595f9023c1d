"""What nobody means to type. Tests take a seeded sample, or all of it with UPCARD_ALL_JUNK=1."""

import os
from random import Random

JUNK = (
    *("", " ", "0", "-1", "0.5", "7", "999", "-999", "1e9", "1e-20", "1e999", "nan", "-inf"),
    *("9" * 12, "9" * 25, "9" * 5000, "²", "٣", "1,2,3", "1:0", "%", "%s{0}", "x", "é" * 300),
    *("[]", "{}", '{"a": [1]}', "null", "[" * 3000, "[/bold]", "a\r\nb", "\x1b[2J", "\0", "'\"<&"),
)
TAKES_ALL = bool(os.environ.get("UPCARD_ALL_JUNK"))


def some_junk(place, size):
    return JUNK if TAKES_ALL else Random(str(place)).sample(JUNK, size)
