"""Pretrained encoders: fetched by name, read by keras-hub, and laid out for `PackedTransformer`."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import numpy as np
import safetensors

from absa_tf.encoders import Sizes
from absa_tf.errors import InputError
from absa_tf.text import PieceTokenizer
from absa_tf.text.tokenizer_files import TOKENIZER_FILES, pretrained_tokenizer

FAMILIES = ("bert", "roberta", "xlm-roberta")
_WEIGHTS = "model.safetensors"


class PretrainedEncoder(NamedTuple):
    tokenizer: PieceTokenizer
    sizes: Sizes
    weights: dict[str, np.ndarray]
    """By attribute path in a `PackedTransformer`, such as `blocks.0.expand.kernel`."""


def load_pretrained(name: str) -> PretrainedEncoder:
    """`name` is a Hugging Face repository or a local folder in its format."""
    import keras_hub  # Takes seconds, and a saved run never needs it.

    folder = encoder_folder(name)
    config = json.loads((folder / "config.json").read_bytes())
    is_standard = (
        config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
    if config.get("model_type") not in FAMILIES or not is_standard:
        raise InputError(
            f"{name} is a {config.get('model_type')} model; choose one of the families "
            f"{', '.join(FAMILIES)}, with GELU and absolute positions"
        )
    tokenizer = pretrained_tokenizer(folder)
    backbone = keras_hub.models.Backbone.from_preset(str(folder), dtype="float32")
    weights = _weights(backbone, config["model_type"], folder)
    shape = ("vocabulary_size", "num_layers", "num_heads", "hidden_dim", "intermediate_dim")
    sizes = {key: getattr(backbone, key) for key in shape}
    sizes |= {
        "positions": len(weights["positions"]),
        "epsilon": config.get("layer_norm_eps", 1e-12),
    }
    return PretrainedEncoder(tokenizer, sizes, weights)


def encoder_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        try:
            wanted = ["config.json", _WEIGHTS, *TOKENIZER_FILES]
            repository = name.removeprefix("hf://")
            folder = Path(huggingface_hub.snapshot_download(repository, allow_patterns=wanted))
        except Exception as error:  # The hub's errors share no base class.
            raise InputError(
                f"the encoder {name} is not a folder and could not be downloaded "
                f"({str(error).splitlines()[0]}). Offline, give a local copy with "
                "--set model.transformer.name=FOLDER, or train a model that needs no download: "
                "--model base-asc or --model iacapsnet"
            ) from None
    for needed in ("config.json", _WEIGHTS):
        if not (folder / needed).exists():
            raise InputError(f"{name} has no {needed}; save the encoder in Hugging Face's format")
    return folder


def _weights(backbone: Any, family: str, folder: Path) -> dict[str, np.ndarray]:
    embeddings = backbone if family == "bert" else backbone.embeddings
    positions = embeddings.position_embedding.position_embeddings.numpy()
    # Every piece is in segment 0, so that segment's vector joins the positions'.
    if family == "bert":
        positions += backbone.segment_embedding.embeddings.numpy()[0]
    elif family == "roberta":
        # keras-hub's converter leaves it out, which changes every hidden state.
        with safetensors.safe_open(folder / _WEIGHTS, "np") as tensors:
            positions += tensors.get_tensor("roberta.embeddings.token_type_embeddings.weight")[0]
    weights = {"pieces": embeddings.token_embedding.embeddings.numpy(), "positions": positions}
    weights |= _norm("norm", backbone.embeddings_layer_norm)

    dim = backbone.hidden_dim
    for index, layer in enumerate(backbone.transformer_layers):
        block, attention = f"blocks.{index}", layer._self_attention_layer
        projections = (attention.query_dense, attention.key_dense, attention.value_dense)
        weights |= _affine(f"{block}.query_key_value", dim, *projections)
        weights |= _affine(f"{block}.attention_output", dim, attention.output_dense)
        weights |= _norm(f"{block}.attention_norm", layer._self_attention_layer_norm)
        weights |= _affine(f"{block}.expand", dim, layer._feedforward_intermediate_dense)
        inner = backbone.intermediate_dim
        weights |= _affine(f"{block}.contract", inner, layer._feedforward_output_dense)
        weights |= _norm(f"{block}.output_norm", layer._feedforward_layer_norm)
    return weights


def _affine(path: str, inputs: int, *denses: Any) -> dict[str, np.ndarray]:
    return {
        f"{path}.kernel": np.hstack([one.kernel.numpy().reshape(inputs, -1) for one in denses]),
        f"{path}.bias": np.hstack([one.bias.numpy().ravel() for one in denses]),
    }


def _norm(path: str, norm: Any) -> dict[str, np.ndarray]:
    return {f"{path}.gamma": norm.gamma.numpy(), f"{path}.beta": norm.beta.numpy()}
