"""Review-like text made of what breaks offsets."""

from hypothesis import strategies as st

PARTS = [
    *("food\ufe0f", "fo\u00adod", "\u00ad", "\u200d"),
    *("the food", "Food", "service", "was great", "battery", "staff", "didn't", "isn’t", "3.5"),
    *("😀", "👩‍👩‍👧", "❤️", "e\u0301", "é", "Café", "İ", "ẞ", "Straße", "ﬁ", "电池很好", "ΟΔΟΣ"),
    *(" ", " ", " ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u200b", "\x00", ". ", "!", ").", "。"),
]
reviews = st.lists(
    st.one_of(st.sampled_from(PARTS), st.sampled_from([" the food ", " service "])), max_size=25
).map("".join)
