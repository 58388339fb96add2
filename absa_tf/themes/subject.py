"""The word for the very thing that a file reviews, such as "app" in reviews of an app."""

from collections import Counter
from collections.abc import Mapping

from absa_tf.themes.catalogue import read_catalogue
from absa_tf.themes.findings import Finding

# Each may also be a part, as a hotel's restaurant is, so it must be the commonest aspect too.
WHOLES = {
    *("airline", "airport", "album", "bank", "book", "cafe", "camera", "car", "clinic"),
    *("company", "course", "device", "event", "film", "flight", "game", "gym", "headphone"),
    *("hospital", "hotel", "item", "laptop", "lounge", "machine", "movie", "phone", "place"),
    *("product", "restaurant", "school", "shoe", "shop", "show", "software", "store", "tour"),
    *("toy", "tv", "unit", "university"),
}
_DOMINANT_SHARE, _DOMINANT_LEAD = 1 / 3, 4
_MIN_MENTIONS = 20


def find_subject(counts: Mapping[Finding, int]) -> str:
    """The commonest aspect, if it is a usual word for a whole or dwarfs all others; else "".

    It says nothing of a finding's theme, yet would draw "app crashes" and "great app" together.
    """
    nouns: Counter[str] = Counter()
    for finding, count in counts.items():
        nouns[finding.noun] += count
    del nouns[""]
    if len(nouns) < 2:
        return ""
    noun = min(nouns, key=lambda one: (-nouns[one], one))
    first = sum(count for finding, count in counts.items() if finding.is_about(noun))
    second = max((nouns[one.noun] for one in counts if not one.is_about(noun)), default=0)
    dominates = first >= max(_DOMINANT_SHARE * nouns.total(), _DOMINANT_LEAD * second)
    # In a survey about prices, "price" dominates and is still a theme.
    is_theme = any(noun == cue.removesuffix("s") for one in read_catalogue() for cue in one.cues)
    is_whole = noun in WHOLES or (dominates and not is_theme)
    return noun if is_whole and first >= _MIN_MENTIONS else ""
