"""The antonym table: `python -m recipes.patterns.antonyms [WORDNET_FOLDER]`.

WordNet 3.0 (Debian's `wordnet-base`) proposes an antonym for each xAttr and xReact answer of the
bank, kept if the two words differ in valence. It ignores which sense is meant ("mean" gives
"generous"), so `data/antonyms.tsv` holds a model's review, which overrides it: answers grouped by
sense, with their opposites and, for feelings, words for a situation that would cause the opposite.
A row without opposites rejects WordNet's proposals for its answers.
"""

import csv
import json
import re
import sys
from pathlib import Path

from deadpan.commonsense.ranker import BANK
from deadpan.models.folder import BUNDLED
from deadpan.replies.antonyms import ANTONYMS
from deadpan.replies.lexicon import entry, tagged
from deadpan.tact.words import unsayable
from recipes import OWN_DATA


def wordnet_antonyms(folder: Path) -> dict[str, str]:
    """Each adjective's direct antonym, in the commonest of its senses that has one."""
    words: dict[str, list[str]] = {}
    pointers: dict[str, list[tuple[str, ...]]] = {}
    for line in _entries(folder / "data.adj"):
        offset, _, _, count, *rest = line.partition("|")[0].split()
        words[offset] = [word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2]]
        pointers[offset] = re.findall(r"! (\d{8}) a (\w\w)(\w\w)", line)
    antonyms: dict[str, str] = {}
    for line in _entries(folder / "index.adj"):
        word = line.split()[0]
        for offset in re.findall(r"\b\d{8}\b", line):
            for other, source, target in pointers[offset]:
                if words[offset][int(source, 16) - 1] == word:
                    antonyms.setdefault(word, words[other][int(target, 16) - 1])
    return antonyms


def proposals(answers: list[str], antonyms: dict[str, str]) -> dict[str, list[str]]:
    """News, opposite and no qualities, for the answers whose antonym reverses their valence."""
    return {
        answer: ["good" if entry(answer).valence > 0 else "bad", opposite, ""]
        for answer in answers
        if (opposite := antonyms.get(answer, "")) and tagged(opposite, "JJ")
        if entry(answer).valence * entry(opposite).valence < 0 and not unsayable(opposite)
    }


def main(wordnet: Path) -> None:
    """Write the table into the package."""
    bank = json.loads((BUNDLED / "ranker" / BANK).read_bytes())
    antonyms = wordnet_antonyms(wordnet)
    table = {relation: proposals(bank[relation], antonyms) for relation in ("xAttr", "xReact")}
    with (OWN_DATA / "antonyms.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            for answer in row["answers"].split(","):
                table[row["relation"]][answer] = [row["news"], row["opposites"], row["qualities"]]
    lines = [
        "\t".join([relation, answer, *fields]) + "\n"
        for relation, rows in table.items()
        for answer, fields in sorted(rows.items())
        if fields[1]
    ]
    ANTONYMS.write_text("".join(lines), encoding="utf-8")


def _entries(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line[0] != " "]


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet"))
