"""A cell of one format, spelled for another that lacks its type."""

import base64
from datetime import date, time, timedelta
from decimal import Decimal

import simplejson

_PLAIN_DECIMALS = 40


class ErrorValue(str):
    """What a workbook shows in place of a value, such as `#N/A`."""


def cell_text(cell: object) -> str:
    """The cell as text: nulls empty, dates as ISO 8601, bytes as Base64, containers as JSON."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool() | list() | tuple() | dict():
            return json_text(cell)
        case date() | time():
            return cell.isoformat()
        case timedelta() if cell < timedelta():
            return f"-{-cell}"
        case bytes():
            return base64.b64encode(cell).decode()
        case Decimal() if -_PLAIN_DECIMALS < cell.adjusted() < 0:
            return format(cell, "f")
    return str(cell)


json_text = simplejson.JSONEncoder(
    ensure_ascii=False,
    use_decimal=True,
    ignore_nan=True,
    encoding=None,  # type: ignore[arg-type]  # sends bytes to `default`, undecoded
    default=cell_text,
).encode
"""A value as one line of strict JSON. Decimals keep their digits; NaN becomes null."""


def encodable(text: str) -> str:
    """The text with any half of a surrogate pair, which UTF-8 cannot hold, as its escape."""
    return text.encode("utf-8", "backslashreplace").decode()
