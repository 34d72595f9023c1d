"""What the Lab's forms share: labels in refusals, and fields that take percent."""

from decimal import Decimal

from upcard.engine.common.numbers import is_number


def in_quotes(labels: dict[str, str]) -> dict[str, str]:
    """For the start of a refusal, where a label such as `Enter at or above` would not read."""
    return {key: f"“{label.removesuffix(', %')}”" for key, label in labels.items()}


def percent_text(share: float) -> str:
    """For a field that is labelled with %: 0.05 is `5`."""
    return f"{(Decimal(str(share)) * 100).normalize():f}"


def in_percent(text: str) -> str:
    """What is typed in a field that is labelled with %, as a plan writes it: `5` is `5%`."""
    return f"{text.strip()}%" if is_number(text) else text
