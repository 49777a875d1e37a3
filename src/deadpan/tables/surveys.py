"""The headers of survey exports, which take two or three rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deadpan.tables.cells import cell_text
from deadpan.tables.columns import folded, named
from deadpan.tables.header import words
from deadpan.tables.table import Row

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId""", re.IGNORECASE)
_FREE_TEXT = re.compile(r"QID\d+_TEXT", re.IGNORECASE)
_LONGEST_TITLE = 10
_OPEN_ENDED = "open-ended response"


class Header(NamedTuple):
    """The columns' names, other names for them, and the number of rows that they take."""

    columns: list[str]
    aliases: dict[str, str]
    height: int


def survey_header(rows: Sequence[Row]) -> Header | None:
    """The header with which the rows start, if it is that of Qualtrics or SurveyMonkey."""
    places = [index for index, row in enumerate(rows) if words(row)][:3]
    top = [list(map(cell_text, rows[index])) for index in places]
    width = max(map(len, top), default=0)
    first, second, third = (row + [""] * (width - len(row)) for row in [*top, [], [], []][:3])
    header = _qualtrics(first, second, third) or _survey_monkey(first, second)
    return header and header._replace(height=places[header.height - 1] + 1)


def survey_start(rows: Sequence[Row]) -> int | None:
    """The index of a survey's header among a grid's first rows."""
    starts = (index for index, row in enumerate(rows[:_LONGEST_TITLE]) if words(row))
    return next((index for index in starts if survey_header(rows[index:])), None)


def _qualtrics(names: list[str], questions: list[str], ids: list[str]) -> Header | None:
    """Short names, then the questions and, except in xlsx, a row of import ids."""
    has_ids = any(map(_IMPORT_ID.match, words(ids)))
    response_id = named(names, ["ResponseId", "V1"])
    if not (has_ids or set(response_id) & set(named(questions, ["Response ID", "ResponseID"]))):
        return None
    aliases = dict(zip(map(folded, questions), names, strict=True))
    free = [name for name, id in zip(names, ids, strict=True) if has_ids and _FREE_TEXT.search(id)]
    return Header(names, aliases | _sole_text(free), 2 + has_ids)


def _survey_monkey(questions: list[str], choices: list[str]) -> Header | None:
    """Each question stands once, over its first column. The second row has its choices."""
    ids = named(questions, ["Respondent ID", "respondent_id"])
    if not ((ids or named(choices, [_OPEN_ENDED])) and words(choices)):
        return None
    if choices[ids[0] if ids else 0].strip():
        return None  # an answer
    columns, free, question = [], [], ""
    for over, choice in zip(questions, choices, strict=True):
        question = over.strip() or question
        plain = folded(choice) in ("", "response", _OPEN_ENDED)
        columns.append(over if plain else f"{question} - {choice}")
        free += [over] * (folded(choice) == _OPEN_ENDED)
    return Header(columns, _sole_text(free), 2)


def _sole_text(open_questions: list[str]) -> dict[str, str]:
    return {"text": open_questions[0]} if len(open_questions) == 1 else {}
