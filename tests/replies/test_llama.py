"""The writer's protocol against a real server: llama.cpp, running SmolLM2-135M-Instruct."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
import urllib3

from deadpan import Responder

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MISHAPS = [
    "I dropped my toast on the carpet",
    "My printer jammed three times this morning",
    "I shrank my best jumper in the wash",
    "My parcel went to the wrong street",
    "The vending machine swallowed my last coin",
]

pytestmark = pytest.mark.skipif(
    not (shutil.which("llama-server") or os.environ.get("CI")), reason="needs llama.cpp"
)


def write_gguf(folder, path):
    """The hub's safetensors in llama.cpp's format."""
    import gguf
    from safetensors.torch import load_file

    config = json.loads((folder / "config.json").read_bytes())
    pieces = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary, layers = pieces["model"]["vocab"], config["num_hidden_layers"]
    special = {token["id"] for token in pieces["added_tokens"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_block_count(layers)
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocabulary, key=vocabulary.get))
    out.add_token_types([3 if number in special else 1 for number in range(len(vocabulary))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:  # llama.cpp interleaves each head's halves
            half = config["hidden_size"] // config["num_attention_heads"] // 2
            tensor = tensor.unflatten(0, (-1, 2, half)).transpose(1, 2).flatten(0, 2)
        stored = tensor.half() if tensor.ndim == 2 else tensor.float()
        out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored.numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    from huggingface_hub import snapshot_download

    weights = tmp_path_factory.mktemp("llama") / "model.gguf"
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    write_gguf(Path(folder), weights)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"llama-server --host 127.0.0.1 --port {port} --api-key sesame -c 2048 -t 1 -m"
    with subprocess.Popen([*command.split(), weights], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(urllib3.exceptions.HTTPError):
                    if urllib3.request("GET", f"http://127.0.0.1:{port}/health").status == 200:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_a_real_server_words_replies_and_checks_the_key(url, monkeypatch, caplog):
    monkeypatch.setattr("deadpan.replies.writer.SECONDS", 120)
    responder = Responder.load(writer=url, writer_model="smol")
    assert responder.reply(MISHAPS[0]).warnings == ("writer_failed",)
    assert "status 401" in caplog.text

    caplog.clear()
    monkeypatch.setenv("DEADPAN_WRITER_KEY", "sesame")
    results = (responder.reply(text, seed=seed) for seed in range(3) for text in MISHAPS)
    worded = next(result for result in results if result.reply and not result.warnings)
    assert "A language model" in worded.replies[0].explanation
    # So small a model often rambles, and is then screened out. The protocol never fails.
    assert all("its reply" in line or "refused" in line for line in caplog.messages)
