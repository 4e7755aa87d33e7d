"""Usage: download.py REPOSITORY FILE. Fetches a Llama-style model, and saves it at 4 bits in llama.cpp's format.

conda-forge's llama.cpp comes without the converter, which needs PyTorch. This uses the library behind that converter.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401. It teaches NumPy the weights' type, bfloat16.
from huggingface_hub import snapshot_download
from safetensors import safe_open


def add_settings(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    writer.add_add_bos_token(False)


def add_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    types = gguf.GGMLQuantizationType
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        for name in weights.keys():
            tensor = weights.get_tensor(name).astype("float32")
            if "q_proj" in name or "k_proj" in name:
                # Transformers rotates each row of a head with the row half a head away, and llama.cpp with the next.
                tensor = tensor.reshape(-1, 2, half_head, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            kind = types.F32 if tensor.ndim == 1 else types.Q8_0 if "embed" in name else types.Q4_0
            writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)


repository, destination = sys.argv[1:]
with tempfile.TemporaryDirectory(dir=Path(destination).parent) as temporary:
    wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
    folder = Path(snapshot_download(repository, allow_patterns=wanted, local_dir=temporary))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(folder / "model.gguf", "llama")
    add_settings(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    os.replace(folder / "model.gguf", destination)
