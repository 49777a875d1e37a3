"""The common words of the model-written texts: `python -m recipes.language.words`.

It writes `text/english.txt`. A short word must be among the very commonest, since other languages
have many of the same.
"""

from collections import Counter
from collections.abc import Iterator

from deadpan.text.language import LETTERS
from recipes import OWN_DATA, ROOT
from recipes.sources import read_csv

COMMONEST = 500
FEWEST_LETTERS, FEWEST_USES = 4, 3


def written_texts() -> Iterator[str]:
    """Posts, and tact's messages."""
    for kind in "posts", "singles":
        for path in sorted(OWN_DATA.glob(f"{kind}/*.csv")):
            yield from (row["text"] for row in read_csv(path))
    for path in sorted(OWN_DATA.glob("tact/written/*.tsv")):
        yield from (line.split("\t")[1] for line in path.read_text(encoding="utf-8").splitlines())


def main() -> None:
    """Write them in alphabetical order."""
    uses = Counter(word for text in written_texts() for word in LETTERS.findall(text.lower()))
    words = {word for word, _ in uses.most_common(COMMONEST)}
    words |= {word for word in uses if len(word) >= FEWEST_LETTERS and uses[word] >= FEWEST_USES}
    path = ROOT / "src" / "deadpan" / "text" / "english.txt"
    path.write_text("".join(f"{word}\n" for word in sorted(words)), encoding="utf-8")


if __name__ == "__main__":
    main()
