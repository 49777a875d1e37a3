"""The bundled designs behind the interface that the paper's architectures have."""

from torch import nn

from deadpan.networks.batch import PADDING, Batch, Result
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder


class Exportable(nn.Module):
    """Wraps a network that is saved as ONNX. Heads in a batch teach its arc head."""

    def __init__(self, inner: ContextualSdAprr | PlainEncoder) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, batch: Batch) -> Result:
        """One logit per passage, each word's share of it, and the masks if there is a graph."""
        logit, shares, masks, arcs = self.inner(batch.pieces.clamp(min=0), batch.owners)
        if batch.labels is None or not batch.heads.numel():
            return Result(logit, shares, masks)
        loss = nn.functional.cross_entropy(arcs.mT, batch.heads, ignore_index=PADDING)
        return Result(logit, shares, masks, loss)
