"""Parse numbers as pages write them: `12,000원`, `$9.99`, `1만 2천`, `1.234,50 €`."""

import re
import unicodedata
from decimal import Decimal

_SMALL_UNITS = {"십": 10, "백": 100, "천": 1_000}
_LARGE_UNITS = {"만": 10**4, "억": 10**8, "조": 10**12}
_DIGITS = (
    r"[0-9]{1,3}(?: [0-9]{3})+(?:,[0-9]{1,2})?(?![0-9,])|[0-9]+(?:[,.][0-9]+)*|(?<!\w)\.[0-9]+"
)
_KOREAN = rf"(?:(?:{_DIGITS}) ?[십백천만억조]+ ?)+(?:(?:{_DIGITS})(?= ?원|$))?"
_AMOUNT = re.compile(rf"(?P<sign>(?<![\w-])[-−][$€£¥₩]?)?(?P<body>{_KOREAN}|{_DIGITS})")
_PIECE = re.compile(rf"{_DIGITS}|[십백천만억조]")
_MAX_LENGTH = 200


def _decimal(digits: str) -> Decimal | None:
    digits = digits.replace(" ", "")
    if re.fullmatch(r"\d*(\.\d+)?|\d{1,3}(,\d{2,4})*,\d{3,4}(\.\d+)?", digits):
        return Decimal(digits.replace(",", ""))
    if re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+)?|\d+,\d{1,2}", digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    return None


def amount(text: str) -> Decimal | None:
    """The first number in `text`, or None. A lone full stop is a decimal point."""
    found = _AMOUNT.search(unicodedata.normalize("NFKC", text[:_MAX_LENGTH]))
    if not found:
        return None
    total = group = last = Decimal(0)
    for piece in _PIECE.findall(found["body"]):
        if piece in _SMALL_UNITS:
            group, last = group + (last or 1) * _SMALL_UNITS[piece], Decimal(0)
        elif piece in _LARGE_UNITS:
            total += (group + last) * _LARGE_UNITS[piece]
            group = last = Decimal(0)
        elif (value := _decimal(piece)) is None:
            return None
        else:
            last = value
    total += group + last
    return -total if found["sign"] else total
