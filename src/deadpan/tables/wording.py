"""Messages about files, reworded for a place that has controls and no command line."""

import re
from collections.abc import Mapping

_OPTION = re.compile(r"(?<![\w'-])--[a-z][a-z-]+")
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z-])")


def without_options(message: str, controls: Mapping[str, str]) -> str:
    """Put each control's label for its option, and drop the advice that needs any other option.

    Args:
        controls: such as `{"--sheet": "Sheet"}`.
    """
    cause, *advice = _BETWEEN_SENTENCES.split(message)
    usable = [sentence for sentence in advice if set(_OPTION.findall(sentence)) <= set(controls)]
    return _OPTION.sub(
        lambda option: f"“{controls[option[0]]}”" if option[0] in controls else option[0],
        " ".join([cause, *usable]),
    )
