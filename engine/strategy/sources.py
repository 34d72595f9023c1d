"""Indices by name: none, the published ones, or ones generated for the game."""

from upcard.engine.counting.count import Count
from upcard.engine.errors import InputError, quoted
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.generate import generate_indices
from upcard.engine.strategy.indices import NO_INDICES, Indices, Source
from upcard.engine.strategy.presets import has_published_indices, published_indices

NAMES = (Source.NONE, Source.PUBLISHED, Source.GENERATED)


def named_indices(name: str, rules: Rules, count: Count) -> Indices:
    match name.strip().lower():
        case Source.NONE:
            return NO_INDICES
        case Source.PUBLISHED:
            return published_indices(rules, count)
        case Source.GENERATED:
            return generate_indices(rules, count)
    raise InputError(f"{quoted(name)} is not a set of indices: use {', '.join(NAMES)}.")


def refitted(indices: Indices, rules: Rules, count: Count) -> Indices:
    """Indices of the same source for another game or count. A player's own are left alone."""
    if indices.source in (Source.NONE, Source.OWN):
        return indices
    published = indices.source == Source.PUBLISHED
    if published and has_published_indices(count):
        fresh = published_indices(rules, count)
        return fresh if indices.limit is None else fresh.top(indices.limit)
    limit = len(indices.plays) if published else indices.limit
    fresh = generate_indices(rules, count)
    return fresh if limit is None else fresh.top(limit)


def top_indices(indices: Indices, number: int, rules: Rules, count: Count) -> Indices:
    """The best plays of the whole set that these came from, so that an earlier cut is undone."""
    whole = indices if indices.source == Source.OWN else named_indices(indices.source, rules, count)
    return whole.top(number)
