"""Check that an option has one of the values that it allows."""

from collections.abc import Sequence

from wcproject.errors import InputError


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(
            "{name} should be one of {choices}, not {value!r}",
            name=name,
            choices=", ".join(choices),
            value=value,
        )


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(
            "{label} should be from {low} to {high:,}, not {value}",
            label=name.replace("_", "-"),
            low=low,
            high=high,
            value=value,
        )
