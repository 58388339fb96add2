from readymade.drafts import add_draft
from readymade.labels import read_labels
from readymade.lists import composed_lists
from readymade.measure import reads_right, summary

DRAFT = """@topic food = food; dishes
> great soup and tea, great price.\\nPls add cake
+ great|soup|food|tasty food
+ great|tea|food|tasty food
+ great|price||
! Pls add|cake|food|wants cake
> Cons >> parking
- parking|parking||
> Pros >> view 👍, soup 👎
+ view|view||
- 👎|soup||
> Pros >> staff 😍 good bed
+ 😍|staff||
+ good|bed||
> slow app, nice room, bad wifi
- slow|app||
+ nice|room||
- bad|wifi||
> Cons >> n/a
> greater things
+ great|||
"""


def drafted(tmp_path):
    (tmp_path / "draft.txt").write_text(DRAFT, encoding="utf-8")
    _, problems = add_draft(tmp_path / "draft.txt", tmp_path / "labels.jsonl")
    return read_labels(tmp_path / "labels.jsonl"), problems


def test_a_draft_becomes_offsets_and_a_bad_row_is_named(tmp_path):
    (first, bare, *_), problems = drafted(tmp_path)
    said = [(one.start, first.aspects[one.aspect].term, one.request) for one in first.opinions]
    assert said == [(0, "soup", False), (0, "tea", False), (20, "price", False), (33, "cake", True)]
    assert (bare.question, bare.aspects[0].polarity) == ("Cons", "negative")
    assert problems == ["> greater things: 'great' is not in the text as whole words"]


def test_an_item_of_a_composed_list_takes_the_side_of_its_question(tmp_path):
    lists = composed_lists(drafted(tmp_path)[0], 200)
    for example in lists:
        assert {one.term.lower() for one in example.aspects} <= {
            *(
                "soup",
                "tea",
                "price",
                "cake",
                "parking",
                "view",
                "staff",
                "bed",
                "app",
                "room",
                "wifi",
            )
        }
    sides = {
        (one.question, said.polarity) for one in lists for said in one.opinions if one.question
    }
    assert sides == {("Pros", "positive"), ("Cons", "negative")}


def test_a_case_is_right_only_with_every_opinion_and_no_other(tmp_path):
    first, bare, *_, empty = drafted(tmp_path)[0]
    assert reads_right(first, first) and reads_right(empty, empty)
    assert not (reads_right(first, bare) or reads_right(bare, empty) or reads_right(empty, bare))


def test_an_interval_surrounds_its_figure():
    names = ("opinions", "complaints", "praise", "requests")
    counts = [dict.fromkeys(names, (row % 2, 1, row % 2)) for row in range(400)]
    figure, low, high = summary(counts)["complaints found"]
    assert figure == 0.5 and 0.44 < low < 0.47 and 0.53 < high < 0.56


def test_a_repeated_word_is_not_sought_inside_the_opinion_before(tmp_path):
    (tmp_path / "draft.txt").write_text(
        "> works great, great price\n+ works great|||\n+ great|price||"
    )
    add_draft(tmp_path / "draft.txt", tmp_path / "labels.jsonl")
    (example,) = read_labels(tmp_path / "labels.jsonl")
    assert [(one.start, one.end) for one in example.opinions] == [(0, 11), (13, 18)]
