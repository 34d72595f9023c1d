"""The count and the indices that a command's options name."""

from pathlib import Path

from upcard.engine.counting.count import Count
from upcard.engine.counting.notation import count_text, parse_count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.files.reading import MAX_FILE_BYTES, decoded, read_index_text
from upcard.engine.strategy.index_sets.sources import NAMES, named_indices
from upcard.engine.strategy.indices import Indices


def resolve_count(
    count: str | None, deck_estimate: str | None = None, rounding: str | None = None
) -> Count:
    return (parse_count(count) if count else HI_LO).judged(deck_estimate, rounding)


def is_path(indices: str | None) -> bool:
    return bool(indices) and str(indices).strip().lower() not in NAMES


def resolve_system(
    indices: str | None,
    rules: Rules,
    count: str | None,
    deck_estimate: str | None = None,
    rounding: str | None = None,
    usual: Count = HI_LO,
) -> tuple[Count, Indices]:
    """`indices` is a set's name, or a path, which only the command line may give.

    A file that names its count is used with that count, and refused with any other.
    """
    given = (parse_count(count) if count else usual).judged(deck_estimate, rounding)
    if not indices or not is_path(indices):
        return given, named_indices(indices or "none", rules, given)
    name = Path(indices).name
    text = read_index_text(_text_of(indices), rules, given.rounding, name)
    if text.count and not count:
        given = text.count.count.judged(deck_estimate, rounding)
    elif text.count and not text.suits(given):
        theirs, mine = count_text(text.count.count), count_text(given)
        raise InputError(
            f'{quoted(name, 200)} holds indices for "{theirs}", but the count is "{mine}". '
            f'Leave the count out, or make it "{theirs}". If the file really is for your count, '
            f"make this its first line: # count: {mine}"
        )
    return given, text.indices(rules, given)


def _text_of(path: str) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{quoted(path, 200)} is not {', '.join(NAMES)} or a readable index file: {reason}."
        ) from None
    return decoded(content)
