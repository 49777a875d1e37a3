"""What people really report: `python -m recipes.quips.clusters` lists light messages by subject.

The quips were written from these lists. Only training messages are in them.
"""

import torch
from sklearn.cluster import KMeans

from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.networks.ranker import RankerNetwork
from deadpan.text.normalise import forms_of
from deadpan.training.loop import pad
from recipes import ENCODER
from recipes.tact.labels import labels
from recipes.tact.messages import Message, messages

LONGEST = 150  # characters
UNLABELLED = {"happydb": 3000, "britishproblems": 900, "sad-stressors": 900, "tifu": 300}
"""How many messages without a label to add, from sources that are nearly all light news."""


def light_messages() -> list[Message]:
    """The training messages labelled as light news, and some that probably are."""
    known = labels()
    short = [message for message in messages("train") if len(message.text) <= LONGEST]
    found = [m for m in short if m.key in known and known[m.key].light_news]
    for source, count in UNLABELLED.items():
        found += [m for m in short if m.source == source and m.key not in known][:count]
    return sorted(found, key=lambda message: len(message.text))


def clusters(count: int = 24, parts: int = 25) -> list[list[Message]]:
    """Messages by subject. Within a subject, those of one of its `parts` stand together."""
    found, pieces = light_messages(), load_pieces(ENCODER)
    network = RankerNetwork(load_encoder(ENCODER), {}, {}, torch.empty(0)).eval()
    ids = pad([pieces.encode(forms_of(message.text))[0] for message in found], 0)
    with torch.no_grad():
        vectors = torch.cat([network.embed(part[:, part.any(0)]) for part in ids.split(64)]).numpy()
    subjects = KMeans(count, random_state=0).fit_predict(vectors)
    grouped = []
    for subject in range(count):
        members = (subjects == subject).nonzero()[0]
        order = KMeans(parts, random_state=0).fit_predict(vectors[members]).argsort()
        grouped.append([found[index] for index in members[order]])
    return grouped


if __name__ == "__main__":
    for number, cluster in enumerate(clusters(), 1):
        for message in cluster:
            print(number, message.key, " ".join(message.text.split()), sep="\t")
