"""Indices from text in any layout that Upcard reads."""

from dataclasses import replace

from upcard.engine.counting.count import Count
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.generate import insurance_index
from upcard.engine.strategy.index_files import read_index_file
from upcard.engine.strategy.index_grids import is_grid, read_index_grid
from upcard.engine.strategy.indices import Indices


def indices_from_text(text: str, rules: Rules, count: Count) -> Indices:
    """An index file or a spreadsheet's grid. A missing insurance index is generated."""
    if not is_grid(text):
        return read_index_file(text, lambda: insurance_index(rules, count))
    indices = read_index_grid(text, rules)
    if indices.insurance is None:
        return replace(indices, insurance=insurance_index(rules, count))
    return indices
