"""The shipped default, on clear sentences that it never saw. It downloads its encoder once."""

import pytest

import absa_tf
from absa_tf.runs import run_folder

CLEAR = """
Great pizza, slow service. | pizza + | service -
The battery dies by noon, but I love the screen. | battery - | screen +
The bed was comfortable and the bathroom was filthy. | bed + | bathroom -
Rude staff, lovely garden. | staff - | garden +
The plot is gripping but the ending is weak. | plot + | ending -
My dog loves the flavour, though the bag is flimsy. | flavour + | bag -
Delivery was fast and the packaging was excellent. | Delivery + | packaging +
The keyboard is not very comfortable. | keyboard -
The seats were cramped and the crew was wonderful. | seats - | crew +
The instructions are confusing. | instructions -
The zipper broke after two days. | zipper -
The tutor was patient and the workbook was useless. | tutor + | workbook -
Beautiful colours, terrible stitching. | colours + | stitching -
The coffee wasn't good. | coffee -
The app crashes constantly. | app -
The suspension is superb, the brakes are awful. | suspension + | brakes -
the wifi was really slow | wifi -
AMAZING VIEWS!!! | VIEWS +
The vet was kind, but the waiting room was noisy. | vet + | waiting room -
The strings feel cheap and the tone is gorgeous. | strings - | tone +
Customer support was unhelpful. | Customer support -
The puzzle pieces are sturdy. | puzzle pieces +
The pool was too cold. | pool -
I can't fault the workmanship. | workmanship +
The soundtrack is brilliant and the acting is wooden. | soundtrack + | acting -
The tent poles snapped on the first night. | tent poles -
Excellent wine list. | wine list +
The lid leaks. | lid -
The fees are outrageous. | fees -
The sauce was bland, the noodles were perfect. | sauce - | noodles +
We arrived on Tuesday at about six.
I bought it for my nephew.
"""
CASES = {
    text: {(term, {"+": "positive", "-": "negative"}[sign]) for term, _, sign in parts}
    for text, *rest in (line.split(" | ") for line in CLEAR.strip().splitlines())
    for parts in [[one.rpartition(" ") for one in rest]]
}


@pytest.fixture(scope="module")
def model():
    return absa_tf.load(topics="price, delivery, sound, durability")


def test_clear_sentences_get_their_aspects_and_polarities(model):
    found = {
        one.text: {(aspect.term, aspect.polarity) for aspect in one.aspects}
        for one in model.predict(list(CASES))
    }
    wrong = {text: one for text, one in found.items() if one != CASES[text]}
    assert len(wrong) <= 3, wrong
    assert next(iter(CASES)) not in wrong


def test_complaints_that_name_nothing_are_found_and_filed(model):
    (answer,) = model.predict(["Way too expensive, and it arrived three weeks late."])
    assert [(one.aspect, one.polarity, one.topic) for one in answer.opinions] == [
        (None, "negative", "price"),
        (None, "negative", "delivery"),
    ]


def test_int8_is_close_to_float32_and_the_same_in_any_batch(model):
    def confidences(answers):
        return {
            (one.text, at.term, at.polarity): at.confidence for one in answers for at in one.aspects
        }

    models = absa_tf.load(int8=False), model
    exact, together = (confidences(one.predict(list(CASES))) for one in models)
    assert len(exact.keys() ^ together.keys()) <= 2
    changes = [abs(exact[key] - together[key]) for key in exact.keys() & together]
    assert 1e-4 < max(changes) < 0.1
    alone = confidences(model.predict([text])[0] for text in CASES)
    assert alone == pytest.approx(together, abs=1e-5)


@pytest.mark.parametrize("name", run_folder.READY_MADE)
def test_each_model_is_whole_small_and_pinned(name):
    folder = run_folder.check_run(name)
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 5_000_000
    assert run_folder.run_config(folder).model.opinions is True
    encoder = run_folder.read_json(folder / run_folder.MANIFEST)["encoder"]
    assert len(encoder["revision"]) == 40 and "model.safetensors" in encoder["hashes"]
