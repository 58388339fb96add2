"""What each text column asked: what the user says, or else its heading."""

from collections.abc import Collection, Mapping, Sequence

from absa_tf.data.rows.building import InputRow, long_question
from absa_tf.data.rows.columns import column_key
from absa_tf.errors import InputError


def read_questions(pairs: Sequence[str], columns: Collection[str]) -> dict[str, str]:
    """From each COLUMN=TEXT of `--question`. An empty text switches the heading off."""
    questions = {}
    for pair in pairs:
        # A heading can hold "=" itself, so every place is tried.
        cuts = [(pair[:at], pair[at + 1 :].strip()) for at, one in enumerate(pair) if one == "="]
        found = [(name, text) for typed, text in cuts for name in columns if name == typed] or [
            (name, text)
            for typed, text in cuts
            for name in columns
            if column_key(name) == column_key(typed)
        ]
        if not found:
            raise InputError(
                f"--question takes COLUMN=TEXT, not {pair!r:.80}; "
                f"the text columns are {', '.join(map(repr, columns))}"
            )
        name, text = found[0]
        if problem := long_question(text):
            raise InputError(f"--question for {name!r}: {problem}")
        questions[name] = text
    return questions


def question_for(row: InputRow, given: Mapping[str, str], reads_questions: bool) -> str:
    """A model that cannot read questions gets only those that the user gave, and refuses them."""
    if row.columns.text in given:
        return given[row.columns.text]
    if not reads_questions:
        return ""
    return row.cell(row.columns.question) if row.columns.question else row.columns.heading or ""
