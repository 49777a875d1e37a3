"""The one error type that callers need to catch."""

import importlib.util


class DeadpanError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise with the install command unless every module of an optional extra is present."""
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if missing:
        raise DeadpanError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not found). "
            f"In a clone of Deadpan, run: pip install '.[{extra}]'"
        )
