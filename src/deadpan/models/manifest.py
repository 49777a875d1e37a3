"""What a model folder's manifest must hold. It may hold more, such as what it was trained on.

Format 2 added the architectures `tone` and `sd-aprr-tone`, normalisation 2, `one_at_a_time` and
`clears_below`. Only format 1 has `word_factors`.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT = 2

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]


class Manifest(Struct, kw_only=True, frozen=True):
    """Every kind of model.

    Attributes:
        files: the SHA-256 of each of the folder's files.
        normalisation: how a text becomes words; see `text.message`.
        one_at_a_time: its int8 scales follow the input, so texts must not share a call.
    """

    format: Annotated[int, Meta(ge=1)]
    architecture: str
    files: dict[str, str]
    normalisation: Literal[1, 2] = 1
    one_at_a_time: bool = False


class RankerManifest(Manifest, kw_only=True, frozen=True):
    """`consensus` gives, by relation, the power of the word overlap between answers."""

    consensus: dict[str, float]


class Calibration(Struct, frozen=True):
    """From the network's logit to a probability, at the share of sarcasm it was fitted on."""

    slope: float
    intercept: float
    base_rate: Annotated[float, Meta(gt=0, lt=1)]
    length_penalty: float


class CommonsenseEntry(Struct, frozen=True):
    """A ranker by its `path` from the folder, or COMET by `name`, and what is asked of it."""

    path: str = ""
    name: str = ""
    fingerprint: str | None = None
    relations: tuple[Literal["xEffect", "xReact"], ...] = ("xEffect", "xReact")
    phrases: Count = 0

    def __post_init__(self) -> None:
        if not (self.path or self.name):
            raise ValueError("Expected a `path` or a `name`")


class DetectorManifest(Manifest, kw_only=True, frozen=True):
    """A detector.

    Attributes:
        reads_whole: a text of up to this many words is not cut into passages.
        clears_below: as the first reader of `screened`, it settles texts below this probability.
        encoder: the encoder's configuration, for training it further.
    """

    threshold: Share
    calibration: Calibration
    commonsense: CommonsenseEntry | None
    reads_whole: Count = 0
    clears_below: Share = 0.0
    encoder: dict[str, Any] = {}
    word_factors: dict[str, float] = {}


class Source(Struct, frozen=True):
    """A pretrained encoder's file on the model hub. `size` is in bytes."""

    repository: str
    revision: str
    file: str
    size: Count
    sha256: str


class KitManifest(DetectorManifest, kw_only=True, frozen=True):
    """A detector that is built on the `source`. `builds` has the hashes of the built files."""

    source: Source
    builds: dict[str, str]
