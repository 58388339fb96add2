"""The topics of a report as a file to edit, and to give to `--topics`."""

from pathlib import Path

import yaml

from absa_tf.data.files import staged
from absa_tf.data.topics import MAX_PHRASE_CHARACTERS, Topics
from absa_tf.data.words.terms import has_words

_ADVICE = """\
# Each topic has example phrases. Rename or delete a topic, or merge two by joining their examples.
# Then give this file to --topics.
"""


def write_topics(path: Path, topics: Topics) -> None:
    readable = {
        name: [one for one in examples if has_words(one) and len(one) <= MAX_PHRASE_CHARACTERS]
        for name, examples in topics.items()
    }
    content = yaml.safe_dump(readable, allow_unicode=True, sort_keys=False)
    with staged(path) as draft:
        draft.write_text(_ADVICE + content, encoding="utf-8")
