"""The count and the indices that a command's options name."""

from pathlib import Path

from upcard.engine.counting.count import Count
from upcard.engine.counting.notation import parse_count
from upcard.engine.counting.presets import HI_LO
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.index_files import MAX_FILE_BYTES, decoded
from upcard.engine.strategy.index_reading import indices_from_text
from upcard.engine.strategy.indices import Indices
from upcard.engine.strategy.sources import NAMES, named_indices


def resolve_count(
    count: str | None, deck_estimate: str | None = None, rounding: str | None = None
) -> Count:
    return (parse_count(count) if count else HI_LO).judged(deck_estimate, rounding)


def resolve_indices(indices: str | None, rules: Rules, count: Count) -> Indices:
    """A set's name, or the path of a file. Only the command line may name a path."""
    if not indices or indices.strip().lower() in NAMES:
        return named_indices(indices or "none", rules, count)
    try:
        with Path(indices).expanduser().open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{quoted(indices, 200)} is not {', '.join(NAMES)} or a readable index file: {reason}."
        ) from None
    return indices_from_text(decoded(content), rules, count)
