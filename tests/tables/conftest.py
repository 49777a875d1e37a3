import io
import sys
from contextlib import ExitStack

import pytest

from deadpan.tables.reading import open_table
from deadpan.tables.writing import Output


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def opened():
    """Opens a table for the rest of the test. `read` holds its cells, with '' for None."""
    with ExitStack() as stack:

        def opened(path, **options):
            table = stack.enter_context(open_table(path, **options))
            table.read = [["" if cell is None else cell for cell in row] for row in table.rows()]
            return table

        yield opened


@pytest.fixture
def read(save, opened, monkeypatch):
    """Saves a file and opens it; the name `-` pipes it."""

    def read(name, content, **options):
        path = save(name, content)
        if name == "-":
            pipe = io.TextIOWrapper(io.BufferedReader(io.BytesIO(path.read_bytes())))
            monkeypatch.setattr(sys, "stdin", pipe)
        return opened(name if name == "-" else path, **options)

    return read


@pytest.fixture
def texts():
    def texts(table, name=None):
        column = table.text_column(name)
        return [row[column] for row in table.rows()]

    return texts


@pytest.fixture
def scored(tmp_path):
    """Writes a table with one result column, and gives the path."""

    def scored(table, name):
        output = Output(name, table, {"p": float}, force=True, verbatim=False)
        output.write(tmp_path / name, iter([[0.25]] * table.count))
        return tmp_path / name

    return scored
