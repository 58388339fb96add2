"""Pretrained encoders: fetched by name, read by their family, laid out for `PackedTransformer`."""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any, NamedTuple

import safetensors

from absa_tf.encoders import Sizes, Weights, families
from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.tokenizer_description import TokenizerDescription
from absa_tf.errors import InputError
from absa_tf.text import PieceTokenizer

FAMILIES = {
    found.name.replace("_", "-"): importlib.import_module(f"{families.__name__}.{found.name}")
    for found in pkgutil.iter_modules(families.__path__)
}


class PretrainedEncoder(NamedTuple):
    tokenizer: PieceTokenizer
    sizes: Sizes
    weights: Weights

    @property
    def source(self) -> dict[str, Any]:
        """`name`, `revision` and `hashes`: the arguments that load the same encoder again."""
        return self.sizes["source"]


def load_pretrained(
    name: str, *, revision: str | None = None, hashes: Mapping[str, str] | None = None
) -> PretrainedEncoder:
    """`name` is a Hugging Face repository or a local folder in its format.

    `hashes` has the SHA-256 of every file to be read, by its name. With them and a commit as
    `revision`, files that are in the cache need no network.
    """
    checkpoint = Checkpoint(name, revision, hashes)
    model_type = checkpoint.config.get("model_type")
    if model_type not in FAMILIES:
        raise InputError(
            f"{name} is a {model_type} model; choose one of the families {', '.join(FAMILIES)}"
        )
    try:
        tokenizer = read_tokenizer(checkpoint)
        sizes, weights = FAMILIES[model_type].read_weights(checkpoint)
    except KeyError as error:
        raise InputError(f"{name} lacks {error}, which a {model_type} model needs") from None
    except (safetensors.SafetensorError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is damaged ({error}); copy or download it again") from None
    tokenizer.spec["positions"] = sizes["positions"]
    # The source is stored with the sizes, so that it survives saving and further training.
    source = {"name": name, "revision": checkpoint.revision, "hashes": checkpoint.hashes}
    return PretrainedEncoder(tokenizer, sizes | {"source": source}, weights)


def read_tokenizer(checkpoint: Checkpoint) -> PieceTokenizer:
    description = TokenizerDescription(checkpoint)
    # A distilled model may have one family's weights and another's tokenizer.
    for family in (FAMILIES[checkpoint.config["model_type"]], *FAMILIES.values()):
        if tokenizer := family.read_tokenizer(description):
            return tokenizer
    if description.kind:
        description.refuse(f"a {description.kind} model")
    raise InputError(
        f"{checkpoint.name} has no tokenizer: it needs tokenizer.json, BERT's vocab.txt, "
        "RoBERTa's vocab.json and merges.txt, or XLM-R's sentencepiece.bpe.model"
    )


def with_layers(sizes: Sizes, layers: int) -> Sizes:
    """The sizes of an encoder cut down to its lowest `layers`; 0 keeps all."""
    if layers > sizes["num_layers"]:
        raise InputError(
            f"the encoder has only {sizes['num_layers']} layers; lower model.transformer.layers"
        )
    return sizes | {"num_layers": layers or sizes["num_layers"]}
