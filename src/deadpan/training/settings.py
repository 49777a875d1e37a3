"""What a user may choose about a training run."""

from dataclasses import dataclass, fields
from pathlib import Path

from deadpan.detection.detector import detector_folder
from deadpan.errors import DeadpanError
from deadpan.models.folder import NETWORK, ModelFolder
from deadpan.networks.architectures import Architecture, architecture_named

FULL_GLOVE = Path("full")
"""The value of `vectors` that stands for unpruned GloVe, fetched on first use."""


@dataclass(frozen=True)
class Settings:
    """Without an `architecture`, the model `base` is fine-tuned. None means the design's default.

    Each field is the option of `deadpan train` that has its name.
    """

    architecture: str | None = None
    base: str | None = None
    encoder: str | None = None
    vectors: Path | None = None
    commonsense: str | None = None
    result: bool = True
    reaction: bool = True
    masking: bool = True
    layers: int | None = None
    epochs: int | None = None
    patience: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        allowed = applicable(self.architecture)
        for field in fields(self):
            if field.name not in allowed and getattr(self, field.name) != field.default:
                option = f"--no-{field.name}" if field.default is True else f"--{field.name}"
                raise DeadpanError(
                    f"{option} does not apply to {self.architecture or 'fine-tuning'}. "
                    "Leave it out, or choose another --architecture."
                )
        if self.vectors and self.vectors != FULL_GLOVE and not self.vectors.is_file():
            raise DeadpanError(
                f"There is no file {self.vectors}. Give --vectors a GloVe file, or '{FULL_GLOVE}'."
            )

    @property
    def design(self) -> Architecture | None:
        """The architecture's description; None for fine-tuning."""
        return None if self.architecture is None else architecture_named(self.architecture)

    @property
    def switches(self) -> dict[str, int]:
        """The keyword arguments for building the network."""
        every = {"layers": self.layers or 3, "masking": self.masking}
        return {name: every[name] for name in self.design.switches} if self.design else {}

    @property
    def limits(self) -> tuple[int, int]:
        """The most epochs, and the patience. The paper gives BERT 6 epochs and the others 100."""
        epochs, patience = (
            (8, 3) if not self.design else (6, 3) if self.design.encoder else (100, 10)
        )
        return self.epochs or epochs, self.patience or patience

    def base_folder(self) -> ModelFolder:
        """The model that fine-tuning starts from."""
        folder = detector_folder(self.base or "default")
        if NETWORK not in folder.manifest["files"]:
            raise DeadpanError(
                f"{self.base} is {folder.manifest['architecture']}, and only ONNX models can be "
                "fine-tuned. Train it afresh with --architecture."
            )
        if self.commonsense and not folder.manifest["commonsense"]:
            raise DeadpanError(f"{self.base} reads no commonsense. Leave out --commonsense.")
        return folder


def applicable(name: str | None) -> set[str]:
    """The fields of `Settings` that mean something to an architecture, or to fine-tuning."""
    always = {"architecture", "epochs", "patience", "seed"}
    if name is None:
        return always | {"base", "commonsense"}
    design = architecture_named(name)
    own = {*design.switches, "encoder" if design.encoder else "vectors"}
    if design.augmented:
        own |= {"result", "reaction"}
    return always | own | ({"commonsense"} if design.augmented or design.knowledge else set())
