import pytest

from absa_tf.inference.languages import language_errors


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Heel goed hotel, vriendelijk personeel", "nl"),
        ("Das Zimmer war sauber und das Personal sehr freundlich.", "de"),
        ("La comida estaba deliciosa pero el servicio fue muy lento.", "es"),
        ("Отличный товар, быстрая доставка", "ru"),
        ("电池很好", "zh"),
        ("맛이 너무 좋다", "ko"),
        ('<p class="review">' * 30 + "Das Zimmer war sauber und das Personal freundlich.", "de"),
    ],
)
def test_another_language_is_turned_away_with_the_model_to_use(text, code):
    (error,) = language_errors([text], ["en"])
    assert f"'{code}'" in error and "reviews-multilingual" in error
    assert language_errors([text], ["en", code]) == language_errors([text], []) == [None]


def test_short_slangy_and_misspelt_english_never_is():
    texts = [
        *(
            "",
            "ok",
            "n/a",
            "👍👍👍",
            "10/10",
            "Laggy af",
            "WORST APP EVER!!!!",
            "gr8 svc thx m8 lol",
        ),
        "delivry was sooooo slooooow",
        "Pizza margherita delicious, tiramisu superb",
        "@aerolineas_es bag lost again https://example.com/es/equipaje-perdido-en-el-aeropuerto",
        "Phở đặc biệt was really great",
        "The 麻婆豆腐 was far too salty and the rice was cold",
    ]
    assert language_errors(texts, ["en"]) == [None] * len(texts)
