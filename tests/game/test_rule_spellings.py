import pytest

from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules


def refusal(line):
    with pytest.raises(InputError) as refused:
        Rules.parse(line)
    return str(refused.value)


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("2 decks", "2D"),
        ("2-deck, S17", "2D S17"),
        ("S17 1 Deck", "1D S17"),
        ("SP2 8decks", "8D SP2"),
        ("DA2 DS", "DOA DAS"),
        ("d9-11 nds", "D9 NDAS"),
        ("D10–11", "D10"),
        ("LSR", "LS"),
        ("NLS NSR", "NS"),
        ("SPL1", "SP2"),
        ("SPL2", "SP3"),
        ("SPL3", "SP4"),
        ("6/5", "6:5"),
        ("H17 6 to 5 2 decks", "2D 6:5"),
        ("D10 7-to-5", "D10 7:5"),
    ],
)
def test_spellings_from_books_are_read(typed, tokens):
    other = Rules.parse("4D D9 NDAS ES SP1 1:1")
    assert Rules.parse(typed) == Rules.parse(tokens)
    assert other.changed(typed) == other.changed(tokens)


def test_a_contradiction_is_named_as_it_was_spelt():
    assert refusal("DS NDAS") == "DS and NDAS contradict each other."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("H71", "H17"),
        ("HI7", "H17"),
        ("DASS", "DAS"),
        ("D0A", "DOA"),
        ("PEK", "PEEK"),
        ("EHNC", "ENHC"),
        ("CHARLEI6", "CHARLIE6"),
        ("CHARLE5", "CHARLIE5"),
        ("SLP3", "SP4"),
    ],
)
def test_a_typing_slip_gets_a_suggestion(typed, meant):
    assert refusal(typed).endswith(f"Did you mean {meant}?")


@pytest.mark.parametrize(
    "typed", ["SPL4", "SP5", "D8", "D11", "S18", "CHARLIE8", "NOPEEK", "NSAS", "RSP", "ESA", "SDA"]
)
def test_another_rule_gets_no_suggestion(typed):
    assert "Did you mean" not in refusal(typed)
