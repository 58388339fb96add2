"""Every setting, with its meaning and its range.

Saved runs hold these keys: a new key's default must leave older runs' answers unchanged. Stored
configs and searches lean on the defaults, so a better value goes into a preset, never here.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Metric = Annotated[str, Field(pattern=r"^(accuracy|\w+_f1)$")]
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class DataConfig(Section):
    name: str | None = None
    """A named data set. With neither this nor `train`, the bundled sample."""
    train: Annotated[tuple[str, ...], OneOrMany] = ()
    dev: str | None = None
    test: str | None = None
    dev_fraction: Annotated[float, Field(gt=0, lt=1)] = 0.1
    """The share of training texts held out when there is no dev file."""
    split_seed: Seed = 0
    """Apart from `seed`, so that runs with different seeds share one dev set."""
    train_fraction: Annotated[float, Field(gt=0, le=1)] = 1.0
    """The share of the remaining training texts that is used."""
    vectors: str | None = None
    common_words: Annotated[int, Field(ge=0)] = 50_000
    """How many of the vectors' commonest words join the training words in the vocabulary."""
    teacher: str | None = None
    """The run of ATN's document model, made by `pretrain`. It is not a distillation's teacher."""
    init: str | None = None
    """A trained run to continue from."""
    warm_start: bool = False
    """Whether an encoder starts from the weights of its ready-made model, if it has one."""


class BiLSTMConfig(Section):
    units: Count = 300
    """In each direction."""
    embedding_dim: Count = 100
    """Of learned embeddings; given vectors bring their own size and stay fixed."""
    position_dim: Count = 100
    dropout: Fraction = 0.5
    """On the word vectors."""
    word_dropout: Fraction = 0.0
    """The share of training words shown as unknown."""
    aspect_encoder: bool = False
    """Whether the capsule head reads the aspect through a BiLSTM of its own."""


class TransformerConfig(Section):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A Hugging Face name or a local folder."""
    dropout: Fraction = 0.1
    train_embeddings: bool = False
    rank: Annotated[int, Field(ge=0)] = 0
    """Above 0, only a low-rank adapter is trained, and merged into the saved weights."""
    layers: Annotated[int, Field(ge=0)] = 0
    """Above 0, only so many of the lowest layers are kept, for a faster model."""
    frozen_layers: Annotated[int, Field(ge=0)] = 0
    """How many of the lowest layers stay as they are, which shortens each step."""


class PairConfig(Section):
    dim: Count = 128
    between: bool = True
    """Whether a pair is also read by a max-pool of the words between its two spans."""
    boundary: bool = True
    """Whether training also asks for each opinion's last word."""
    min_link: Fraction = 0.3
    """An opinion is dropped if neither an aspect nor "no aspect" is this likely for it."""
    min_extra_link: Fraction = 0.5
    """Beside its likeliest aspect, it is about any other that is this likely."""
    min_peak: Fraction = 0.65
    """An opinion needs one word that is this likely to be part of one."""
    min_word: Fraction = 0.4
    """Its neighbours join it if they are this likely."""
    min_score: Fraction = 0
    """It is dropped as a scrap if its link, surest word and two ends are together less likely."""
    min_aspect: Annotated[float, Field(gt=0, le=0.5)] = 0.5
    """An aspect that is only this likely is still listed if an opinion is about it."""


class CapsuleConfig(Section):
    routing: Literal["em", "cosine"] = "em"
    iterations: Count = 2
    attention: bool = True
    guided: bool = False
    """Whether ATN's document model guides the interactive attention."""
    types: Count = 16
    pose_dim: Literal[4, 9, 16, 25, 36, 64] = 16
    kernel_size: Count = 1
    key_dim: Count = 300
    inverse_temperature: Positive = 0.05
    learn_temperature: bool = True
    variance_floor: Positive = 0.1
    loss: Literal["spread", "cross_entropy"] = "spread"
    margin: Positive = 0.9


class TransferConfig(Section):
    guidance_weight: Weight = 0.4
    normalization: Literal["sum", "softmax"] = "sum"
    decay: Literal["linear", "exponential"] = "linear"


class ModelConfig(Section):
    encoder: Literal["bilstm", "transformer"] = "bilstm"
    head: Literal["attention", "guided", "fused", "capsules"] = "attention"
    extract: bool = False
    """Whether the model also learns to find aspects."""
    opinions: bool | Literal["auto"] = False
    """Whether it learns to find opinions. `auto` is true if the training data marks any."""
    topics: bool | Literal["auto"] = False
    """Whether it learns to match topics. `auto` is true if the training data marks any."""
    requests: bool | Literal["auto"] = False
    """Whether it marks the opinions that are requests. `auto` is true if the data marks any."""
    questions: bool | Literal["auto"] = False
    """Whether it reads the question that a text answers. `auto` is true if the data has any."""
    informal: bool = False
    """Whether it reads line breaks, emoji, links, handles and entities. `--init` keeps this."""
    languages: Annotated[tuple[str, ...], OneOrMany] = ()
    """ISO 639-1 codes. A text clearly in another language gets an error. Empty allows all."""
    topic_floor: Annotated[float, Field(ge=-1, le=1)] = 0.1
    """An aspect or opinion whose cosine with every topic is lower gets none."""
    extra_tasks: Annotated[tuple[str, ...], OneOrMany] = ()
    """Tasks from outside this package, by their names in `absa_tf.tasks.TASKS`."""
    split_sentences: bool = True
    """Whether an aspect is read in its own sentence, or in the whole text."""
    dropout: Fraction = 0.5
    """Before the classifier, or before the primary capsules."""
    distance_bias: bool = False
    """Whether attention has a learned bias for each distance from the aspect."""
    classify_aspect: bool = False
    """Whether the attention heads' classifier also sees the aspect's mean vector."""
    bilstm: BiLSTMConfig = BiLSTMConfig()
    transformer: TransformerConfig = TransformerConfig()
    pairs: PairConfig = PairConfig()
    capsules: CapsuleConfig = CapsuleConfig()
    transfer: TransferConfig = TransferConfig()

    @property
    def task_names(self) -> list[str]:
        chosen = {"extraction": self.extract, "opinions": self.opinions, "topics": self.topics}
        return ["polarity", *(name for name in chosen if chosen[name] is True), *self.extra_tasks]

    @property
    def adapter_rank(self) -> int:
        return self.transformer.rank if self.encoder == "transformer" else 0

    @property
    def links_sentences(self) -> bool:
        """Whether passages hold several sentences, so that a link may cross between them."""
        return self.opinions is True

    @property
    def weighs_doubtful_aspects(self) -> bool:
        return self.opinions is True and self.pairs.min_aspect < 0.5

    @property
    def is_guided(self) -> bool:
        return self.head == "guided" or (self.head == "capsules" and self.capsules.guided)

    @property
    def needs_teacher(self) -> bool:
        return self.is_guided or self.head == "fused"

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.extract and self.encoder == "bilstm":
            raise ValueError("a BiLSTM must be told its aspect; to extract, use an encoder preset")
        if self.opinions is True and not self.extract:
            raise ValueError("opinions need extract to be true, on an encoder preset")
        if self.encoder == "bilstm" and (self.questions is True or self.informal):
            raise ValueError("questions and informal text need an encoder preset")
        if self.adapter_rank and self.transformer.train_embeddings:
            raise ValueError("an adapter leaves the embeddings fixed; set transformer.rank to 0")
        if 0 < self.transformer.layers <= self.transformer.frozen_layers:
            raise ValueError("every kept layer is frozen; set model.transformer.frozen_layers=0")
        if self.topics is True and self.encoder == "bilstm":
            raise ValueError("a BiLSTM cannot learn topics; use an encoder preset")
        if self.head == "capsules" and self.capsules.guided and not self.capsules.attention:
            raise ValueError("capsules.guided needs capsules.attention to be true")
        return self


class TrainConfig(Section):
    epochs: Count = 15
    patience: Count = 5
    """Epochs without a better dev score before training stops."""
    choose_after: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of `epochs` that must have run before an epoch can be kept, or `patience` count."""
    monitor: Annotated[tuple[Metric, ...], Field(min_length=1), OneOrMany] = (
        "accuracy",
        "macro_f1",
    )
    """The dev score is the mean of these, of those that the model has."""
    batch_size: Count = 32
    """Sentences in a step, over all replicas; each brings all of its aspects."""
    optimizer: Literal["adam", "sgd"] = "adam"
    """`sgd` has momentum 0.9."""
    learning_rate: Positive = 1e-3
    routing_rate_factor: Positive = 1.0
    """How many times faster EM routing's few scalars learn."""
    encoder_learning_rate: Positive = 1e-4
    """Of a transformer's top layer."""
    layer_decay: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Each lower transformer layer's rate is this share of the one above."""
    schedule: Literal["constant", "linear"] = "constant"
    warmup: Fraction = 0.0
    """The share of all steps over which the rate rises."""
    clip_norm: Positive | None = 5.0
    l2: Weight = 0.0
    """On the head's matrices."""
    ema: Fraction = 0.0
    """Decay of the running average of the weights that is scored and saved; 0 is off."""
    warm_share: Fraction = 0.0
    """The warm start's share in the weights that are scored and saved, against forgetting."""
    class_balance: Annotated[float, Field(ge=0, le=1)] = 0.0
    """At 1 the polarities weigh alike in the loss, however rare; at 0 the aspects do."""
    even_batches: bool = False
    """Whether an aspect weighs the same in any batch, or a batch weighs the same with any count."""
    tag_weight: Weight = 1.0
    topic_weight: Weight = 0.5
    augment: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of sentences that get, each epoch, a short sentence of another polarity."""
    contrast: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of those sentences that must have another polarity; the rest have any."""
    negate: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of judgements such as "the soup was cold" that get, each epoch, a negated copy."""
    noise: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of texts that get, each epoch, typos, other punctuation or case, or a link."""
    rehearse: Annotated[int, Field(ge=0)] = 0
    """How many of its own answers a continued run also trains on, against forgetting."""
    refit: bool = False
    """Whether the saved model is trained anew on train plus dev, for the epochs chosen on dev."""
    refit_epochs: Annotated[int, Field(ge=0)] = 0
    """Above 0, the refit goes on from the chosen weights for this many epochs, not anew."""
    precision: Literal["float32", "mixed_bfloat16"] = "float32"
    track_test: bool = False
    """Also log the test score of each epoch. Nothing is chosen by it."""


class Config(Section):
    seed: Seed = 0
    data: DataConfig = DataConfig()
    model: ModelConfig = ModelConfig()
    train: TrainConfig = TrainConfig()
