"""What the chart's cells say when they are pointed at."""

from upcard.app.ui.plays import chart_play_name, choice_label, index_condition
from upcard.engine.common.numbers import signed
from upcard.engine.strategy.grid import GridCell, IndexInUse


def index_sentence(index: IndexInUse) -> str:
    """Such as `Stand at +4 or more, else hit (if you may not surrender)`."""
    play, condition = index.play, index_condition(index)
    rule = f"{choice_label(play.action)} at {signed(play.index)} or more, else {play.below}"
    return f"{rule} ({condition})" if condition else rule


def cell_tooltip(cell: GridCell) -> str:
    charlie = [f"Hit with {cell.hits_from} or more cards"] if cell.hits_from else []
    parts = (chart_play_name(cell.play).capitalize(), *charlie, *map(index_sentence, cell.indices))
    return " ".join(f"{part}." for part in parts)
