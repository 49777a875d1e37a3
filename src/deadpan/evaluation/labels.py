"""Labels as people type them."""

from deadpan.errors import DeadpanError

LABEL_COLUMNS = ("label", "sarcastic", "is_sarcastic", "sarcasm", "class", "target")

_SARCASTIC = {
    "1",
    "1.0",
    "yes",
    "y",
    "true",
    "t",
    "sarcastic",
    "sarcasm",
    "sarc",
    "ironic",
    "irony",
}
_SINCERE = {
    "0", "0.0", "no", "n", "false", "f", "not", "sincere", "notsarc", "not sarcastic",
    "non sarcastic", "not sarcasm", "not ironic", "non irony",
}  # fmt: skip


def parse_label(value: object, row: int) -> int:
    """1 for sarcastic and 0 for not. `row` is named in the error."""
    word = " ".join(str(value).lower().replace("_", " ").replace("-", " ").split())
    if str(value).strip().startswith("-") or word not in _SARCASTIC | _SINCERE:
        problem = "no label" if value is None or not word else f"the label {str(value)[:40]!r}"
        raise DeadpanError(
            f"Row {row} has {problem}. Use 1/0, yes/no, true/false or sarcastic/not, "
            "or name another column with --label-column."
        )
    return int(word in _SARCASTIC)
