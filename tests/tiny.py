"""Tiny models and data, which train in seconds and need no network."""

import csv
import io
import json
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np

import absa_tf
from absa_tf.records import Aspect, Example
from readymade.labels import labelled

SMALL = {
    "model.bilstm": {"units": 8, "embedding_dim": 12, "position_dim": 4},
    "model.capsules": {"types": 2, "key_dim": 8, "pose_dim": 4},
    "model.transformer.frozen_layers": 0,
    "data.dev_fraction": 0.15,
    "train.epochs": 2,
    "train.refit": False,
    "train.refit_epochs": 0,
    "train.routing_rate_factor": 1,  # The rate below is twenty times a preset's already.
    "train.tag_weight": 3,  # More leaves so small an encoder unsure of every polarity.
    "train.batch_size": 8,
    "train.learning_rate": 0.02,
    "train.encoder_learning_rate": 0.01,
}
_LEARNS_TO_TAG = {"train.epochs": 5, "model.transformer.train_embeddings": True}
_LEARNS_TO_LINK = {"model.head": "attention", "train.augment": 0, "train.epochs": 14}
_READS_SURVEYS = {"model.questions": "auto", "model.requests": "auto", "model.informal": True}
_READS_SURVEYS |= {"model.languages": ["en"], "train.epochs": 8}
MODELS = {
    "teacher": ("teacher", {}),
    "base-asc": ("base-asc", {}),
    "iacapsnet": ("iacapsnet", {}),
    "atn-ag": ("atn-ag", {}),
    "atn-af": ("atn-af", {}),
    "encoder-bert": ("encoder-small", _LEARNS_TO_TAG | {"model.head": "attention"}),
    "encoder-roberta": ("encoder-base", _LEARNS_TO_TAG | {"model.head": "capsules"}),
    "encoder-xlmr": ("encoder-multilingual", _LEARNS_TO_TAG | {"model.head": "fused"}),
    "opinions": ("encoder-small", _LEARNS_TO_TAG | _LEARNS_TO_LINK),
    "survey": ("encoder-small", _LEARNS_TO_TAG | _LEARNS_TO_LINK | _READS_SURVEYS),
}
ASPECT_MODELS = [name for name in MODELS if name not in ("teacher", "opinions", "survey")]
ENCODER_MODELS = [name for name in MODELS if name.startswith("encoder-")]
QUESTIONS = {"What was good?": "positive", "What was bad?": "negative"}
DIM, _INNER, _LAYERS, _POSITIONS = 16, 32, 2, 130


def sample_rows():
    """The rows of every fifth sentence of the bundled sample."""
    path = Path(absa_tf.__file__).with_name("data") / "sample.jsonl"
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    kept = set(list(dict.fromkeys(row["text"] for row in rows))[::5])
    return [row for row in rows if row["text"] in kept]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def opinion_rows():
    """Contrasts, links across a full stop, and verdicts that name nothing."""
    topics = {"pizza": "food", "soup": "food", "waiter": "staff", "service": "staff"}
    said = {"great": "positive", "good": "positive", "very slow": "negative", "bad": "negative"}
    generator, rows = random.Random(0), {}
    for _ in range(240):
        aspects, words = generator.sample(sorted(topics), 2), generator.sample(sorted(said), 2)
        text, links = generator.choice(
            [
                ("The {0} was {2} but the {1} was {3}.", [(0, 0), (1, 1)]),
                ("The {0} and the {1} were {2}.", [(0, 0), (1, 0)]),
                ("We had the {0}. It was {2}.", [(0, 0)]),
                ("The {0} was {2}. Too much money.", [(0, 0), (None, None)]),
            ]
        )
        text = text.format(*aspects, *words)
        rows[text] = [
            {"aspect": "", "opinion": "Too much money", "polarity": "negative", "topic": "price"}
            if at is None
            else {
                "aspect": aspects[at],
                "opinion": words[word],
                "polarity": said[words[word]],
                "topic": topics[aspects[at]],
            }
            for at, word in links
        ]
    return [{"text": text} | row for text, some in rows.items() for row in some]


def survey_corpus(corpus):
    """Too much money is a request, and a bare answer has the polarity of its question."""

    def marked(one):
        opinions = tuple(replace(each, request=each.aspect is None) for each in one.opinions)
        return replace(one, opinions=opinions)

    answers = [
        Example(
            f"The {term}",
            (Aspect(term, 4, 4 + len(term), polarity),),
            marks_opinions=True,
            question=question,
        )
        for term in ("pizza", "soup", "waiter", "service")
        for question, polarity in QUESTIONS.items()
    ]
    lists = _listed_answers()
    train, dev = ([*map(marked, part)] for part in (corpus.train, corpus.dev))
    return replace(corpus, train=train + answers * 6 + lists, dev=dev + answers + lists[::9])


def _listed_answers():
    """Two bare items under each question, and a request and praise for the first of two items."""
    rows = []
    for first, second in permutations(["pizza", "soup", "waiter", "service", "staff", "room"], 2):
        one, other = [0, len(first)], [len(first) + 2, len(first) + 2 + len(second)]
        for question, side in QUESTIONS.items():
            pairs = [[*span, *span, side, None] for span in (one, other)]
            rows.append(labelled(f"{first}, {second}", pairs, question))
        end = 5 + len(first)
        rows.append(labelled(f"more {first} and {second}", [[0, 4, 5, end, "request", None]]))
        rows.append(labelled(f"good {first} and {second}", [[0, 4, 5, end, "positive", None]]))
    return rows


def write_data(folder):
    folder.mkdir(exist_ok=True)
    rows = sample_rows()
    write_rows(folder / "aspects.jsonl", rows)
    write_rows(folder / "opinions.jsonl", opinion_rows())
    polar = {
        row["text"]: row["polarity"] for row in rows if row.get("polarity", "neutral") != "neutral"
    }
    with (folder / "documents.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *polar.items()])


def write_encoder(family, folder):
    from safetensors.numpy import save_file

    folder.mkdir(exist_ok=True)
    texts = sorted({row["text"] for row in sample_rows()})
    write_tokenizer = {"bert": _wordpiece, "roberta": _byte_pairs, "xlmr": _sentencepiece}[family]
    vocabulary_size = write_tokenizer(texts, folder)
    config = {
        "model_type": "xlm-roberta" if family == "xlmr" else family,
        "vocab_size": vocabulary_size,
        "hidden_size": DIM,
        "intermediate_size": _INNER,
        "num_hidden_layers": _LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": _POSITIONS,
        "hidden_dropout_prob": 0.1,
        "layer_norm_eps": 1e-12 if family == "bert" else 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config))
    save_file(_random_weights(family, vocabulary_size), folder / "model.safetensors")
    return folder


def _random_weights(family, vocabulary_size):
    shapes = {
        "embeddings.word_embeddings.weight": (vocabulary_size, DIM),
        "embeddings.position_embeddings.weight": (_POSITIONS, DIM),
        "embeddings.token_type_embeddings.weight": (2 if family == "bert" else 1, DIM),
    }
    parts = {"embeddings.LayerNorm": (DIM,), "pooler.dense": (DIM, DIM)}
    for index in range(_LAYERS):
        layer = f"encoder.layer.{index}"
        for dense in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{layer}.attention.{dense}"] = (DIM, DIM)
        parts[f"{layer}.intermediate.dense"] = (_INNER, DIM)
        parts[f"{layer}.output.dense"] = (DIM, _INNER)
        parts[f"{layer}.attention.output.LayerNorm"] = parts[f"{layer}.output.LayerNorm"] = (DIM,)
    for part, shape in parts.items():
        shapes |= {f"{part}.weight": shape, f"{part}.bias": shape[:1]}
    generator = np.random.default_rng(0)
    prefix = "" if family == "bert" else "roberta."
    return {
        prefix + name: generator.normal(name.endswith("Norm.weight"), 0.1, shape).astype("float32")
        for name, shape in shapes.items()
    }


def _wordpiece(texts, folder):
    from absa_tf.data.words.terms import fold

    words = sorted({word.strip(".,!?") for text in texts for word in fold(text).split()} - {""})
    characters = sorted({character for word in words for character in word} | set(".,!?"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *characters, *(f"##{one}" for one in characters)]
    pieces = list(dict.fromkeys(pieces + [word for word in words if len(word) < 8]))
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    return len(pieces)


def _byte_pairs(texts, folder):
    spelled_bytes = [*range(33, 127), *range(161, 173), *range(174, 324)]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *map(chr, spelled_bytes)]
    chunks = Counter(re.findall(r"'[st]| ?[A-Za-z]+", " " + " ".join(texts)))
    words = {" ".join(chunk.replace(" ", "Ġ")): count for chunk, count in chunks.items()}
    merges = []
    while len(pieces) < 700:
        counts = Counter()
        for word, count in words.items():
            for pair in pairwise(word.split()):
                counts[pair] += count
        left, right = max(counts, key=counts.get)
        merges.append(f"{left} {right}\n")
        pieces += [left + right] * (left + right not in pieces)
        old, new = f" {left} {right} ", f" {left}{right} "
        words = {f" {word} ".replace(old, new).strip(): count for word, count in words.items()}
    ids = {piece: index for index, piece in enumerate(pieces)}
    (folder / "vocab.json").write_text(json.dumps(ids))
    (folder / "merges.txt").write_text("".join(merges), encoding="utf-8")
    return len(pieces)


def _sentencepiece(texts, folder):
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=model, vocab_size=400, minloglevel=2
    )
    (folder / "sentencepiece.bpe.model").write_bytes(model.getvalue())
    return 402
