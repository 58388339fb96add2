"""What a checkpoint says of its tokenizer, so that a family can refuse what it would misread."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.errors import InputError


class TokenizerDescription:
    """`model` is the part of that name in `tokenizer.json`; older checkpoints have none."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        described = checkpoint.json("tokenizer.json")
        self.settings = checkpoint.json("tokenizer_config.json")
        self.model: dict[str, Any] = described.get("model", {})
        self._facts = [*self.settings.items(), *self.model.items()]
        added = described.get("added_tokens", self.settings.get("added_tokens_decoder"))
        if described:
            for stage in ("normalizer", "piece_normalizer", "pre_tokenizer"):
                self._facts += _stage_facts(stage, described.get(stage) or {})
        if added is None:
            special = self.settings.get("additional_special_tokens") or ()
            words = [one for one in checkpoint.json("added_tokens.json") if one not in special]
        else:
            tokens = added.values() if isinstance(added, dict) else added
            words = [token["content"] for token in tokens if not token["special"]]
        if words:
            self.refuse(f"added tokens, such as {words[0]!r}")

    @property
    def kind(self) -> str | None:
        """`WordPiece`, `BPE`, `Unigram` or another; early files leave it to be inferred."""
        marks = {"merges": "BPE", "unk_id": "Unigram", "vocab": "WordPiece"}
        inferred = next((kind for key, kind in marks.items() if key in self.model), None)
        return self.model.get("type", inferred)

    def get(self, key: str, default: Any = None) -> Any:
        return next((value for name, value in self._facts if name == key), default)

    def require(self, reproduced: Mapping[str, list[Any]]) -> None:
        """Each of these settings must be unstated, or have one of its listed values."""
        for key, value in self._facts:
            if key in reproduced and value not in reproduced[key]:
                self.refuse(f"{key} = {value}")

    def refuse(self, feature: str) -> NoReturn:
        raise InputError(
            f"the tokenizer of {self.checkpoint.name} has {feature}, which absa_tf cannot "
            "reproduce; choose an encoder with the plain tokenizer of BERT, RoBERTa or XLM-R"
        )


def _stage_facts(stage: str, step: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if step.get("type") == "Sequence":
        for inner in step.get("normalizers") or step.get("pretokenizers") or [{}]:
            yield from _stage_facts(stage, inner)
    else:
        yield stage, step.get("type")
        yield from ((key, _unwrapped(value)) for key, value in step.items())


def _unwrapped(value: Any) -> Any:
    """A pattern as a string: version 2 of the format nests it one level deeper than version 1."""
    if isinstance(value, dict) and value:
        return _unwrapped(value.get("pattern", next(iter(value.values()))))
    return value
