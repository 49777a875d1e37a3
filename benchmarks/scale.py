"""A million rows against a hundred thousand: `python -m benchmarks.scale`.

This measures the table layer, so a tiny untrained model stands in for the bundled ones. Times
are the processor's, which other work on the machine disturbs less than the clock's.
"""

import json
import multiprocessing
import tempfile
from pathlib import Path

from benchmarks.process import deadpan

SIZES = (100_000, 1_000_000)
FORMATS = ("csv", "jsonl", "parquet")


def prepare(folder: Path) -> None:
    """Write the stand-in model, and files of distinct messages."""
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet
    from transformers import BertConfig, BertModel

    from deadpan.networks.contextual import PlainEncoder
    from deadpan.networks.encoder import load_pieces
    from deadpan.training.export import export_detector

    config = BertConfig(hidden_size=8, num_hidden_layers=0, num_attention_heads=1)
    network = PlainEncoder(BertModel(config, add_pooling_layer=False))
    pieces = load_pieces("sentence-transformers/all-MiniLM-L6-v2")
    export_detector(network, pieces, [["order", "is", "late"]], folder / "tiny", {})
    for size in SIZES:
        rows = [{"id": n, "text": f"Order {n:07} is late again, thanks"} for n in range(size)]
        table = pa.Table.from_pylist(rows)
        pyarrow.csv.write_csv(table, folder / f"{size}.csv")
        pyarrow.parquet.write_table(table, folder / f"{size}.parquet")
        (folder / f"{size}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def main(folder: Path) -> None:
    """Print the table in docs/speed.md."""
    helper = multiprocessing.Process(target=prepare, args=(folder,))
    helper.start()
    helper.join()
    print("| Format | 100,000 rows | 1,000,000 rows | Time ratio | Memory ratio |")
    print("|---|--:|--:|--:|--:|")
    for suffix in FORMATS:
        # The stand-in spends its time in Python, where a second thread gains nothing.
        options = ("--model", folder / "tiny", "--workers", 1)
        small, large = (
            deadpan("detect", "-i", folder / name, "-o", folder / f"out-{name}", *options)
            for name in (f"{size}.{suffix}" for size in SIZES)
        )
        costs = [f"{c.processor_seconds:.0f} s, {c.megabytes:.0f} MB" for c in (small, large)]
        time = large.processor_seconds / small.processor_seconds
        memory = large.megabytes / small.megabytes
        print(f"| {suffix} | {' | '.join(costs)} | {time:.1f} | {memory:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
