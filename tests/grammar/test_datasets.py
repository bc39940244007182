"""The grammar against the sentences that people really rated."""

import pytest

from factive import add_sentences, read_megaattitude
from factive.grammar import FRAMES

# Every difference, as the dataset's word and ours.
MISTAKES = {
    "recaped": "recapped",
    "setted": "set",
    "sung": "sang",
    "videotapeed": "videotaped",
    "didn't be": "wasn't",
    "person were": "person was",
    "_": " ",
}
VARIANTS = {
    "beseeched": "besought",
    "betted": "bet",
    "blest": "blessed",
    "broadcasted": "broadcast",
    "counseled": "counselled",
    "curst": "cursed",
    "e-mailed": "emailed",
    "forecasted": "forecast",
    "fueled": "fuelled",
    "gossipped": "gossiped",
    "learnt": "learned",
    "marveled": "marvelled",
    "pleaded": "pled",
    "proved": "proven",
    "signaled": "signalled",
}


@pytest.fixture(scope="module")
def compared(archives):
    """For each dataset, its items' frames with the real sentences and ours."""
    tables = {}
    for name in ("veridicality", "negraising", "intensionality", "validation"):
        items = read_megaattitude(name, archives).drop_duplicates("item")
        if name == "veridicality":
            items = items[~items["conditional"]]
        if name == "validation":
            items = items[items["valence"] == "neutral"]
        ours = add_sentences(items)
        tables[name] = items[["frame"]].assign(
            real=items["antecedent"] + " " + items["consequent"],
            ours=ours["antecedent"] + " " + ours["consequent"],
        )
    return tables


def test_99_percent_of_items_match_letter_for_letter(compared):
    matches = [same for table in compared.values() for same in table["real"] == table["ours"]]
    assert len(matches) == 21_398
    assert sum(matches) / len(matches) >= 0.99


def test_each_dataset_matches_once_its_stray_underscores_are_spaces(compared):
    for table in compared.values():
        assert set(table["frame"]) <= set(FRAMES)
        assert (table["real"].str.replace("_", " ") == table["ours"]).mean() >= 0.99


def test_every_difference_is_the_datasets_mistake_or_another_spelling(compared):
    def respell(text):
        for theirs, ours in (MISTAKES | VARIANTS).items():
            text = text.replace(theirs, ours)
        return text

    for table in compared.values():
        differ = table[table["real"] != table["ours"]]
        assert differ["real"].map(respell).tolist() == differ["ours"].map(respell).tolist()
