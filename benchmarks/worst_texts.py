"""CPU time on the texts that are hardest to read: `python -m benchmarks.worst_texts RUN`.

Each shape is timed at a quarter of the longest text and at the whole of it. A ratio near 4 is
linear; one near 16 is quadratic.
"""

import sys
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


def print_table(read: Callable[[str], object]) -> None:
    read("food")
    print("| Shape | CPU seconds | Against a quarter of the text |\n|---|---|---|")
    for name, unit in SHAPES.items():
        quarter, whole = (cpu_seconds(read, unit, MAX_TEXT_CHARACTERS // part) for part in (4, 1))
        print(f"| {name} | {whole:.2f} | {whole / quarter:.1f}× |", flush=True)


if __name__ == "__main__":
    start_tensorflow()
    model = absa_tf.load(sys.argv[1])
    aspects = None if "analyze" in model.signatures else ["food"]
    print_table(lambda text: model.predict([text], aspects))
