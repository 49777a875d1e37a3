"""JSON values from a file of any size, and the list in a document that holds its rows."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from deadpan.errors import DeadpanError
from deadpan.tables.columns import folded, is_text_name
from deadpan.tables.source import Source

DEEPEST = 100
_PIECE = 1 << 16
_decode = json.JSONDecoder(parse_float=Decimal, strict=False).decode


def line_values(name: str, lines: Iterable[str]) -> Iterator[object]:
    """The value on each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        try:
            value = _decode(line)
        except RecursionError as error:
            raise _too_deep(f"{name}, line {number:,},") from error
        except (ValueError, ArithmeticError) as error:
            cause = getattr(error, "msg", "a number too long")
            raise DeadpanError(
                f"{name}, line {number:,}, is truncated or not valid JSON "
                f"({cause.removesuffix(' starting at')}). "
                "Give one whole object on each line, or one array of objects."
            ) from error
        if line.count("[") + line.count("{") > DEEPEST and _depth(value) > DEEPEST:
            raise _too_deep(f"{name}, line {number:,},")
        yield value


def values_at(source: Source, prefix: str, skipped: int = 0) -> Iterator[object]:
    """The values under one of ijson's prefixes, after `skipped` characters that are not JSON."""
    number = 0
    try:
        for value in _ijson().items(_events(source, skipped), prefix):
            number += 1
            yield value
    except _InvalidError as error:
        raise _invalid(
            f"{source.name} is truncated or not valid JSON at row {number + 1:,}", error
        ) from error


def find_rows(source: Source, text_column: str | None) -> str:
    """The prefix of the outermost list of objects that has texts, in a file that is an object.

    It is empty if that object is itself a row.
    """
    try:
        sizes, with_texts, own_texts = _survey(_events(source), text_column)
    except _InvalidError as error:
        raise _invalid(f"{source.name} is truncated or not valid JSON", error) from error
    if chosen := [p for p in sizes if folded(text_column).startswith(folded(p[: -len("item")]))]:
        return chosen[0]
    lists = with_texts or list(sizes)
    depth = min((prefix.count(".") for prefix in lists), default=0)
    # Beside a list of texts, a `message` or `description` is about the file, but a `text` is not.
    own = [path for path in own_texts if path.count(".") < depth]
    if any(not with_texts or text_column or path.endswith("text") for path in own):
        return ""
    outermost = [prefix for prefix in lists if prefix.count(".") == depth]
    if with_texts and len(outermost) > 1:
        names = [prefix.removesuffix(".item")[:60] for prefix in outermost[:5]]
        raise DeadpanError(
            f"{source.name} has several lists of rows: {', '.join(map(repr, names))}. "
            f"Set --text-column to a path into one, such as {names[0]}.text."
        )
    return max(outermost, key=sizes.__getitem__, default="")


def _survey(
    events: Iterator[tuple[str, str, Any]], text_column: str | None
) -> tuple[Counter[str], list[str], set[str]]:
    """The size of each list that is in no other, those with texts, and paths of texts in none."""
    sizes: Counter[str] = Counter()
    with_texts: dict[str, None] = {}
    own_texts: set[str] = set()
    within = None
    wanted = text_column and text_column.rpartition(".")[2]
    for prefix, event, _ in events:
        if within is None and event == "start_array":
            within = f"{prefix}.item"
        elif event == "end_array" and within == f"{prefix}.item":
            within = None
        elif event == "start_map" and prefix == within:
            sizes[prefix] += 1
        elif event == "string" and within not in with_texts:
            if not is_text_name(prefix.rpartition(".")[2], wanted):
                continue
            if within:
                with_texts[within] = None
            else:
                own_texts.add(folded(prefix))
    return sizes, list(with_texts), own_texts


class _InvalidError(Exception):
    pass


def _ijson() -> Any:  # noqa: ANN401 - a module without types
    import ijson

    # The compiled parser turns half a surrogate pair, as in a tweet cut short, into "?".
    return ijson.get_backend("python")


def _events(source: Source, skipped: int = 0) -> Iterator[tuple[str, str, Any]]:
    """Each bracket, key and value, with its prefix."""
    from ijson import JSONError

    def limited() -> Iterator[tuple[str, Any]]:
        depth = 0
        for event in _bare_events(source, skipped):
            depth += event[0].startswith("start_") - event[0].startswith("end_")
            if depth > DEEPEST:
                raise _too_deep(source.name)
            yield event

    try:
        yield from _ijson().parse(limited())
    except (JSONError, ValueError, ArithmeticError) as error:
        raise _InvalidError(str(error).partition("\n")[0].rstrip(". ")[:80]) from error


def _bare_events(source: Source, skipped: int) -> Iterator[tuple[str, Any]]:
    from ijson import JSONError, sendable_list

    events = sendable_list()
    parser = _ijson().basic_parse_coro(events, multiple_values=True)
    try:
        for piece in source.lines(_PIECE):
            piece, skipped = piece[skipped:], max(0, skipped - len(piece))
            try:
                if piece:
                    parser.send(piece.encode())
            finally:  # what came before an error tells its row
                yield from events
            events.clear()
        parser.close()
        yield from events
    finally:
        with suppress(JSONError):  # left open, it would complain when it is collected
            parser.close()


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while inner := [each for each in level if isinstance(each, list | dict)]:
        depth += 1
        level = [x for each in inner for x in (each.values() if isinstance(each, dict) else each)]
    return depth


def _too_deep(place: str) -> DeadpanError:
    return DeadpanError(
        f"{place} is too deeply nested: the limit is {DEEPEST} levels. Remove that field."
    )


def _invalid(problem: str, cause: Exception) -> DeadpanError:
    return DeadpanError(
        f"{problem} ({cause}). Export it again; if it has NaN in it, as JSON Lines."
    )
