"""Write the names that a found theme can take: the topics and reasons of our training labels."""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence

from absa_tf.cli import command
from absa_tf.data.topics import wordings
from absa_tf.themes.naming import NAMES_FILE
from readymade.sources import source

_MIN_USES = 3
_PLAIN = re.compile(r"[a-z][a-z'-]*( [a-z'-]+){0,3}")


@command
def main(argv: Sequence[str] | None = None) -> None:
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    topics = set()
    for opinion in (one for example in source("english") for one in example.opinions):
        topics.add(opinion.topic or "")
        if opinion.reason and not opinion.request and opinion.polarity != "neutral":
            reasons[opinion.reason][opinion.polarity] += 1
    # A reason counts by its opinions, and a topic's wording by the domains that have it.
    rows = {name: (uses.most_common(1)[0][0], uses.total()) for name, uses in reasons.items()}
    rows = {name: row for name, row in rows.items() if row[1] >= _MIN_USES}
    headings = Counter(name for topic in topics if topic for name in wordings(topic))
    rows |= {name: ("", count) for name, count in headings.items()}
    with NAMES_FILE.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["name", "side", "uses"])
        writer.writerows((name, *rows[name]) for name in sorted(rows) if _PLAIN.fullmatch(name))


if __name__ == "__main__":
    sys.exit(main())
