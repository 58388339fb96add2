"""Which terms, phrases, labels and dates count as one, and how a text is cut."""

from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.errors import InputError
from absa_tf.records import WordWeight
from absa_tf.reporting.counting.names import aspect_names, read_synonyms
from absa_tf.reporting.counting.periods import split_into_periods
from absa_tf.reporting.counting.phrases import phrase_names
from absa_tf.reporting.counting.scale import describe_labels, describe_sides
from absa_tf.reporting.drawing.excerpts import FAR_CHARACTERS, excerpt
from absa_tf.reporting.reading.marks import ASPECT, marks


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("battery", "Batteries"),
        ("prices", "PRICE"),
        ("lens", "lenses"),
        ("wine glass", "wine glasses"),
        ("earbuds", "the ear-bud"),
        ("battery", "battery life"),
        ("sound", "audio quality"),
        ("quality", "product quality"),
        ("prices", "cost"),
        ("cookie", "cookies"),
        ("knife", "knives"),
        ("hard drive", "hard  drives"),
        *(("wine list", f"wine{space}list") for space in ("\xa0", "\u202f", "\ufeff", "&nbsp;")),
        ("wine list", "wine</b> list"),
        ("TV", "TVs"),
        ("mouse", "mice"),
        ("chef's special", "chef\u2019s special"),
    ],
)
def test_similar_terms_merge_under_the_commonest_spelling(common, rare):
    assert aspect_names(Counter({rare: 1, common: 2}), {}) == {common: common, rare: common}


def test_other_words_stay_apart():
    terms = ["bass", "bas", "OS", "o", "plates", "plat", "Windows", "window", "glasses", "glass"]
    assert aspect_names(Counter(terms), {}) == {term: term for term in terms}


def test_without_grouping_only_case_and_the_users_synonyms_merge():
    terms = Counter({"cable": 2, "Cable": 1, "cables": 1, "cord": 1, "lead": 1})
    names = aspect_names(terms, {"lead": "wire"}, grouping=False)
    assert list(names.values()) == ["cable", "cable", "cables", "cord", "wire"]


def test_the_users_synonyms_come_before_the_built_in_ones():
    names = aspect_names(Counter(["price", "costs"]), {"cost": "overheads"})
    assert names == {"price": "price", "costs": "overheads"}


def test_phrases_that_say_the_same_merge():
    same = ["Doesn't work", "did n't work at all", "not working", "does NOT work"]
    others = ["works", "too small", "small", "😡"]
    names = phrase_names(Counter([*same, same[0], *others, "very small", "'t", "not", "of the"]))
    assert {names[phrase] for phrase in same} == {"doesn't work"}
    assert [names[phrase] for phrase in others] == others and names["very small"] == "small"
    assert names["'t"] == names["not"] == names["of the"] == ""


def test_synonyms_take_their_plurals_along(tmp_path):
    path = tmp_path / "synonyms.csv"
    path.write_text("\ufeffStaff, waiter, servers,,\n\n")
    names = aspect_names(Counter(["Waiters", "server", "staff", "food"]), read_synonyms(path))
    assert names == {"Waiters": "Staff", "server": "Staff", "staff": "Staff", "food": "food"}


@pytest.mark.parametrize("second_line", ["service, Waiter", "food; meal"])
def test_a_bad_synonym_line_is_named(tmp_path, second_line):
    (tmp_path / "synonyms.csv").write_text(f"staff, waiter\n{second_line}\n")
    with pytest.raises(InputError, match="synonyms.csv:2"):
        read_synonyms(tmp_path / "synonyms.csv")


def test_five_classes_count_on_their_side():
    names = ["very negative", "negative", "neutral", "positive", "very positive"]
    labels = describe_labels(names)
    assert [label.name for label in labels] == names[::-1]
    assert len({label.style for label in labels}) == len({label.symbol for label in labels}) == 5
    assert describe_sides(labels)[0].labels == ("negative", "very negative")


@pytest.mark.parametrize("typed", ["won't", "wo n't", "won ' t", "won n't", "WON’T", "won&#39;t"])
def test_a_contraction_is_one_phrase_and_is_shown_whole(typed):
    names = phrase_names(Counter({f"{typed} load": 2, "will not load": 1, "loads": 1}))
    assert list(names.values()) == ["won't load", "won't load", "loads"]


@pytest.mark.parametrize("grouping", [True, False])
def test_entities_and_accents_are_one_aspect(grouping):
    terms = Counter(["caf&eacute;", "caf&#233;", "caf&amp;eacute;", "cafe\u0301", "café"])
    assert set(aspect_names(terms, {}, grouping).values()) == {"café"}


@pytest.mark.parametrize(
    ("first", "unit", "count"),
    [(date(2024, 12, 22), "day", 10), (date(2024, 1, 5), "month", 12), (date.min, "day", 2)],
)
def test_periods_fit_a_chart_and_keep_every_day(first, unit, count):
    days = [first, date(2024, 12, 31)]
    timeline = split_into_periods(days)
    assert (timeline.unit, len(timeline.names)) == (unit, count)
    assert [timeline.periods[day] for day in days] == [timeline.names[0], timeline.names[-1]]


@pytest.mark.parametrize(
    "strays", [[], [date(2023, 3, 1)], [date(1970, 1, 1)] * 9, [date.min, date.max]]
)
def test_stray_dates_do_not_flatten_a_chart(strays):
    march = [date(2024, 3, 1) + timedelta(day) for day in range(31)]
    timeline = split_into_periods(march + strays)
    assert (timeline.unit, len(timeline.names), timeline.strays) == ("day", 31, len(strays))


def test_the_newest_reviews_are_charted_however_long_the_silence_before_them():
    march = [date(2024, 3, 1) + timedelta(day) for day in range(31)]
    timeline = split_into_periods([*march, date(2024, 12, 1)])
    assert (timeline.names[-1], timeline.strays) == ("2024-12", 0)


@given(st.text("a .😀<", min_size=1, max_size=40), st.integers(1, 80), st.data())
def test_an_excerpt_is_a_piece_of_the_text_with_the_aspect_marked(part, repeats, data):
    text = part * repeats
    offsets = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    (start, end), opinion = data.draw(offsets), data.draw(offsets)
    words = [WordWeight("", *span, 1.0) for span in data.draw(st.lists(offsets, max_size=3))]
    cut = excerpt(text, marks((start, end), opinion, words))
    shown = cut.lead + "".join(piece for piece, _ in cut.pieces) + cut.tail
    marked = [piece for piece, style in cut.pieces if style == ASPECT]
    assert marked == [text[start:end][:FAR_CHARACTERS]]
    assert shown in text
    assert (shown == text) != (cut.is_cut_before or cut.is_cut_after)


def test_an_excerpt_is_whole_sentences_where_it_can_be():
    text = f"{'On and on ' * 20}I went. Then came the wine, which was off. And {'so on ' * 30}"
    cut = excerpt(text, marks((text.index("wine"), text.index("wine") + 4)))
    assert "".join(piece for piece, _ in cut.pieces) == "Then came the wine, which was off."
