"""What opinions and topics cost in bulk speed. Run it on an idle machine."""

import argparse
from functools import partial

import absa_tf
from absa_tf.cli import start_tensorflow
from absa_tf.data import data_files, read_examples
from benchmarks.timing import in_turns, rate, ratio

TOPICS = "food, drinks, service, ambience, location, price"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.opinions", description=__doc__)
    parser.add_argument("plain", help="an encoder-small run that finds no opinions")
    parser.add_argument("full", help="one with the same head that does")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    start_tensorflow()
    texts = [one.text for one in read_examples(data_files("semeval14-restaurants:test"))]
    models = {"aspects alone": absa_tf.load(args.plain)}
    models["all"] = absa_tf.load(args.full, topics=TOPICS)
    jobs = {name: partial(model.predict, texts) for name, model in models.items()}
    seconds = in_turns(jobs, args.rounds)
    for name, times in seconds.items():
        print(f"{name}: {rate(len(texts), times, 'sentences')}")
    print("times as fast:", ratio(seconds["aspects alone"], seconds["all"]))


if __name__ == "__main__":
    main()
