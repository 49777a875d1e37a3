"""Real customers' messages, and the part that each belongs to. Whole sources are held out."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from recipes import public_data
from recipes.sources import held_out_keys, read_csv, short_key

# `reviews` is judged by its authors' stars alone, so it needs no ratings.
HELD_OUT = {
    "complaint-tweets": "test", "opentable-cebab": "test", "brand-support-tweets": "dev",
    "skytrax": "dev", "zomato-restaurants": "reviews",
}  # fmt: skip


class Customer(NamedTuple):
    """A review, a support tweet or a comment on software."""

    key: str
    text: str
    source: str


def customers(part: str) -> list[Customer]:
    """The texts of `train`, `dev`, `test` or `reviews`, in the order of their keys."""
    return _parts()[part]


@cache
def _parts() -> dict[str, list[Customer]]:
    found = sorted(_read())
    parts: dict[str, list[Customer]] = {"test": [], "dev": [], "reviews": [], "train": []}
    seen = {short_key("")}
    for part, members in parts.items():
        if part == "train":
            seen |= {key[:12] for key in held_out_keys()}
        for customer in found:
            if HELD_OUT.get(customer.source, "train") == part and customer.key not in seen:
                seen.add(customer.key)
                members.append(customer)
    return parts


def _read() -> Iterator[Customer]:
    for path in sorted((public_data() / "customers").glob("*.csv")):
        for row in read_csv(path):
            if not row.get("domain", "").startswith("random_"):  # tweets that are not to a company
                yield Customer(short_key(row["text"]), row["text"], path.stem)
