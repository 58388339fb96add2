"""CPU time on the texts that are hardest to read: `python -m benchmarks.worst_texts RUN`.

Each shape is timed at a quarter of `--length` and at the whole of it. A ratio of up to 4 is linear;
one near 16 is quadratic.
"""

import argparse
import time
from collections.abc import Callable

import absa_tf
from absa_tf.cli import start_tensorflow
from absa_tf.records import MAX_TEXT_CHARACTERS

SHAPES = {
    "prose": "The food was great, but the service was slow. ",
    "full stops": ".",
    "spaced full stops": ". ",
    "marks and closers": "?!)",
    "closers": ")",
    "one-word sentences": "A! ",
    "short answers": "? a b ",
    "initials": "A.",
    "one word": "x",
    "one number": "7",
    "spaces": " ",
    "line breaks": "\n",
    "indented lines": "\n" + " " * 99,
    "quotes": "\"' ",
    "Chinese": "好",
    "emoji": "😀",
    "combining marks": "\u0301\u0316",
    "widest ligature": "\ufdfa",
    "tags": "<br>",
    "unclosed tags": "<a b=",
    "nested entities": "amp;",
}


def cpu_seconds(read: Callable[[str], object], unit: str, length: int) -> float:
    text = ("food &" + unit * length)[: length - 2] + " a"
    start = time.process_time()
    read(text)
    return time.process_time() - start


def print_table(read: Callable[[str], object], length: int) -> None:
    read("food")
    print("| Shape | CPU seconds | Against a quarter of the text |\n|---|---|---|")
    for name, unit in SHAPES.items():
        quarter, whole = (cpu_seconds(read, unit, length // part) for part in (4, 1))
        print(f"| {name} | {whole:.2f} | {whole / quarter:.1f}× |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.worst_texts", description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--length", type=int, default=MAX_TEXT_CHARACTERS, help="in characters")
    args = parser.parse_args()
    start_tensorflow()
    model = absa_tf.load(args.run)
    aspects = None if model.extracts else ["food"]
    print_table(lambda text: model.predict([text], aspects), args.length)
