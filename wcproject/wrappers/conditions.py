"""Parse and test conditions on fields, such as `$title contains "Python", $price < 30000`."""

import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from wcproject.reasons import message
from wcproject.wrappers.amounts import amount
from wcproject.wrappers.records import Fields, texts_of
from wcproject.wrappers.scanner import Scanner
from wcproject.wrappers.tree import squeeze

VARIABLE = r"\$([^\W\d]\w*(?:-\w+)*)"
SEPARATOR = r",|and\b"
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le, ">=": operator.ge, "!=": operator.ne, "<>": operator.ne, "==": operator.eq,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
_NUMBER = r"[-+]?[$€£¥₩]?\d+(,\d{3})*(\.\d+)?([십백천만억조]+\d*)*원?(?![\w.])"


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    test: str
    operand: str | Decimal

    def holds(self, fields: Fields) -> bool:
        """Whether the condition is true: never for a missing field; for a list, of any member."""
        return any(map(self._accepts, texts_of(fields.get(self.name) or None)))

    def _accepts(self, text: str) -> bool:
        if self.test == "contains":
            return str(self.operand).casefold() in text.casefold()
        left = amount(text) if isinstance(self.operand, Decimal) else text
        return left is not None and _COMPARISONS[self.test](left, self.operand)


def read_condition(scanner: Scanner, names: Collection[str]) -> Condition:
    offset = scanner.offset
    name = scanner.expect(VARIABLE, "a variable such as $price")[1]
    if name not in names:
        known = ", ".join(f"${each}" for each in names)
        scanner.fail(message("unknown variable; there are {names}", names=known), offset)
    if scanner.take(r"contains\b"):
        test = "contains"
    else:
        test = scanner.expect("|".join(_COMPARISONS), "contains, <, <=, =, !=, >= or >")[0]
    offset = scanner.offset
    if (text := scanner.quoted()) is not None:
        # "12,000원" is an amount, but "2024-01-31" is compared as text.
        is_amount = test != "contains" and Scanner("", text).take(rf"{_NUMBER}\Z")
        if not is_amount:
            return Condition(name, test, squeeze(text))
    elif test == "contains":
        scanner.fail("expected a text in quotes")
    else:
        text = scanner.expect(_NUMBER, "a number, or a text in quotes")[0]
    if (number := amount(text)) is None:
        scanner.fail("expected a number", offset)
    return Condition(name, test, number)


def parse_conditions(text: str, names: Collection[str]) -> tuple[Condition, ...]:
    """Conditions that must all hold, joined by commas or `and`."""
    if not text.strip():
        return ()
    scanner = Scanner("condition", text)
    conditions = [read_condition(scanner, names)]
    while not scanner.take(r"\Z"):
        scanner.expect(SEPARATOR, "a comma, or the end")
        conditions.append(read_condition(scanner, names))
    return tuple(conditions)
