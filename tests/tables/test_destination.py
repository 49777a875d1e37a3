import os

import pytest

from deadpan import DeadpanError
from deadpan.tables.destination import check_destination, replacing
from deadpan.tables.wording import without_options


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
@pytest.mark.parametrize(
    ("modes", "existing", "expected"),
    [
        ([0o644], None, 0o644),
        ([0o444], None, 0o644),
        ([0o600], None, 0o600),
        ([0o644, 0o640], None, 0o640),
        ([0o600], 0o666, 0o600),
        ([0o644], 0o600, 0o600),
        (["-"], None, 0o600),
    ],
)
def test_an_output_is_no_more_readable_than_any_input(save, usual_umask, modes, existing, expected):
    inputs = ["-" if mode == "-" else save(f"in{mode}", "") for mode in modes]
    for path, mode in zip(inputs, modes, strict=True):
        if path != "-":
            path.chmod(mode)
    output = save("out", "")
    output.chmod(existing) if existing else output.unlink()
    with replacing(output, inputs=inputs) as draft:
        draft.write_text("new")
        assert draft.parent.stat().st_mode & 0o077 == 0
    assert (output.read_text(), output.stat().st_mode & 0o777) == ("new", expected)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(save):
    output = save("out", "old")
    with pytest.raises(KeyboardInterrupt), replacing(output) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in output.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "force", "message"),
    [
        ("old.csv", False, "--force"),
        ("in.csv", True, "is the input"),
        ("parts/out.csv", True, "inside the input"),
        (".", True, "is a folder"),
        ("absent/out.csv", True, "Cannot write in"),
    ],
)
def test_a_wrong_destination_is_refused(save, tmp_path, name, force, message):
    inputs = [save("in.csv", ""), save("parts/a.csv", "").parent]
    save("old.csv", "")
    with pytest.raises(DeadpanError, match=message):
        check_destination(tmp_path / name, force=force, inputs=inputs)


def test_a_message_for_the_page_names_controls_and_no_options():
    message = "It has no sheet '--x'. Set --sheet to another. If it is text, set --format to lines."
    assert without_options(message, {"--sheet": "Sheet"}) == (
        "It has no sheet '--x'. Set “Sheet” to another."
    )


@pytest.mark.parametrize(("output", "mode"), [("out.csv", 0o600), ("private/out.csv", 0o644)])
def test_an_output_that_leaves_the_inputs_private_folder_is_private(save, output, mode):
    given, path = save("private/in.csv", "text\nhi\n"), save(output, "")
    given.chmod(0o644)
    path.chmod(0o644)
    given.parent.chmod(0o700)
    with replacing(path, inputs=[given]) as draft:
        draft.touch()
    assert path.stat().st_mode & 0o777 == mode
