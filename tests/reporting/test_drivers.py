"""What complaints cost, on made-up reviews whose true effects are known."""

import numpy as np
import pytest

from absa_tf.errors import InputError
from absa_tf.reporting import ReportOptions, write_report
from absa_tf.reporting.counting.drivers import find_drivers
from absa_tf.reporting.counting.tallies import tally
from absa_tf.reporting.reading.feedback import gather
from absa_tf.reporting.reading.reviews import listed_reviews
from absa_tf.themes import OVERALL

EFFECTS = {"crashes": -2.0, "price": -0.5, "colour": 0.0}


def record(complaints, praise=(), **columns):
    sides = [(one, "negative") for one in complaints] + [(one, "positive") for one in praise]
    opinions = [
        {"text": "ok", "start": 0, "end": 2, "aspect": None, "polarity": polarity, "topic": topic}
        for topic, polarity in sides
    ]
    return columns | {"text": "ok", "aspects": [], "opinions": opinions}


def made_up(size=2000, seed=0, crashes=0.15, effects=EFFECTS, **columns):
    """Colour is the commonest complaint and costs nothing, but those who crash make it more."""
    luck = np.random.default_rng(seed)
    records = []
    for _ in range(size):
        crashed, is_liked = luck.random() < crashes, luck.random() < 0.3
        chances = {"crashes": crashed, "price": 0.3, "colour": 0.8 if crashed else 0.4}
        complaints = [name for name, chance in chances.items() if luck.random() < chance]
        rating = 6 + is_liked + sum(map(effects.get, complaints)) + luck.normal(0, 0.5 + crashed)
        complaints += [OVERALL] * int(rating < 4.5)
        records.append(record(complaints, ["staff"] * is_liked, rating=abs(rating), **columns))
    return records


def drivers(records):
    found = find_drivers(tally(gather(listed_reviews(records)), ReportOptions(), {}))
    return {one.subject: one for one in found}


@pytest.fixture
def write(tmp_path):
    return lambda records, **options: write_report(records, tmp_path / "page.html", **options)


def test_effects_are_found_apart_from_what_goes_with_them_and_from_verdicts(write):
    tables = write(made_up()).tables
    rows = tables["drivers"].set_index("topic")
    assert rows.effect.to_dict() == pytest.approx(EFFECTS | {"staff": 1}, abs=0.15)
    assert rows.side["staff"] == "praise"
    assert rows.effect_low["colour"] < 0 < rows.effect_high["colour"]
    assert rows.impact.tolist() == pytest.approx(rows.effect * rows.reviews / 2000, abs=1e-4)
    assert tables["priorities"].topic.tolist() == ["crashes", "price", "colour"]


def test_reviews_without_a_rating_change_no_impact():
    rated = made_up(400)
    unrated = [record(["crashes"], rating=None) for _ in range(200)]
    assert drivers(rated + unrated)["crashes"].impact == pytest.approx(
        drivers(rated)["crashes"].impact
    )


def test_a_topic_is_not_blamed_for_the_rare_complaints_that_come_with_it():
    records = [record([], rating=5), record(["colour"], rating=5)] * 50
    records += [record(["colour", f"fault {number}"], rating=1) for number in range(30)]
    assert drivers(records)["colour"].effect == pytest.approx(0, abs=1e-6)


def test_intervals_cover_the_truth_though_some_ratings_are_noisier():
    found = [drivers(made_up(200, seed))["crashes"] for seed in range(100)]
    assert 89 <= sum(one.low < -2 < one.high for one in found) < 100


def test_ratings_that_depend_on_nothing_rarely_show_a_cost(write):
    def unrelated(seed):
        luck = np.random.default_rng(seed)
        topics = np.array(list("abcdefghijklmno"))
        return [
            record(topics[luck.random(15) < 0.15].tolist(), rating=int(luck.integers(1, 6)))
            for _ in range(250)
        ]

    alarms = [any(one.is_clear for one in drivers(unrelated(seed)).values()) for seed in range(30)]
    assert sum(alarms) <= 3
    report = write(unrelated(alarms.index(False)))
    assert report.tables["priorities"].reviews.is_monotonic_decreasing
    assert "No topic is clearly associated" in report.path.read_text()


def test_topics_that_always_go_together_get_no_effect():
    records = [record(["a", "b"] * (n % 2) + ["c"] * (n % 3 == 0), rating=n % 5) for n in range(99)]
    assert list(drivers(records)) == ["c"]


def test_without_ratings_the_commonest_complaint_leads_and_no_verdict_does(write):
    report = write([record([OVERALL])] * 9 + [record(["a"])] * 2 + [record(["b"])] * 3)
    assert report.tables["priorities"].topic.tolist() == ["b", "a"]
    assert report.tables["drivers"].empty


def test_a_fall_in_the_rating_is_split_into_its_causes(write):
    before = made_up(1500, 1, 0.1, date="2024-03-31")
    after = made_up(1500, 2, 0.4, date="2024-04-01")
    report = write(before + after, compare=["2024-Q1", "2024 q2"])
    rows = report.tables["comparison"].set_index("topic")
    fall = np.mean([one["rating"] for one in after]) - np.mean([one["rating"] for one in before])
    assert rows.index[0] == "crashes" and rows.contribution.sum() == pytest.approx(fall, abs=1e-3)
    assert rows.contribution_low["crashes"] < -0.6 < rows.contribution_high["crashes"] < -0.4
    assert rows.contribution.drop("crashes").abs().max() < 0.06


def test_periods_without_ratings_compare_their_shares(write):
    records = [record(["a"], date="2023-01-01"), record(["b"], date="2023-05-01")]
    records += [record(["a"], date="2024-01-01")]
    rows = write(records, compare=["2023-01..2023-06", "2024"]).tables["comparison"]
    assert rows[["topic", "share_before", "share_after"]].to_numpy().tolist() == [
        ["a", 0.5, 1],
        ["b", 0.5, 0],
    ]


@pytest.mark.parametrize(
    ("periods", "columns", "cause"),
    [
        (["2024-Q5", "2025"], {}, "'2024-Q5' is no period"),
        (["2024-13", "2025"], {}, "'2024-13' is no period"),
        (["2024", "2024-03"], {}, "overlap"),
        ("2024", {}, "two periods"),
        (["2023", "2024"], {}, "--date-column"),
        (["2023", "2024"], {"date": "2024-01-05"}, "in 2023; choose periods from 2024-01-05"),
    ],
)
def test_periods_that_cannot_be_compared_are_named(write, periods, columns, cause):
    with pytest.raises(InputError, match=cause):
        write([record(["a"], **columns)], compare=periods)
