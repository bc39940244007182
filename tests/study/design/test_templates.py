import numpy as np
import pytest

from factive import design_study, init_study, load_acceptability, load_lists, read_megaattitude

NEGATION = ["antecedent_polarity", "consequent_polarity"]


@pytest.mark.parametrize("seed", range(10))
def test_the_pilot_is_the_papers_design(tmp_path, seed):
    path = init_study(tmp_path)
    path.write_text(path.read_text().replace("seed = 1", f"seed = {seed}"))
    lists = design_study(tmp_path).lists
    tests = lists[lists["kind"] == "test"]
    assert tests["item"].nunique() == len(tests) == 96
    assert tests.value_counts(["list", "verb", "inference"]).tolist() == [1] * (4 * 12 * 2)
    assert tests.value_counts(["list", *NEGATION]).tolist() == [6] * 16
    for _, rows in lists.groupby("list"):
        kinds = rows["kind"].tolist()
        assert kinds[:3] == ["practice"] * 3
        assert (np.flatnonzero(np.array(kinds[3:]) == "check") // 7).tolist() == [0, 1, 2, 3]
        checks = rows[rows["kind"] == "check"]
        assert sorted(checks["expected"]) == ["high", "high", "low", "low"]
        assert (checks["antecedent"] == checks["consequent"]).equals(checks["expected"] == "high")


def test_the_pilot_from_the_command_line(factive, tmp_path):
    factive("init", tmp_path / "my study")
    printed = factive("design", tmp_path / "my study").out
    assert "40 participants and 1,120 responses" in printed
    assert all(word in printed for word in ("negation", "Sample items", "minutes", "cost"))
    doubted = load_lists(tmp_path / "my study").query(
        "antecedent == 'A particular person doubted that a particular thing happened.'"
    )
    assert set(doubted["consequent"]) == {
        "They believed that that thing happened.",
        "They didn't believe that that thing happened.",
        "They wanted that thing to have happened.",
        "They didn't want that thing to have happened.",
    }


def test_communicatives_ask_about_speaker_and_addressee_in_both_frames(tmp_path):
    init_study(tmp_path, "communicatives")
    design = design_study(tmp_path)
    told = design.items.query("verb == 'tell' and consequent_polarity == 'positive'")
    assert {
        ("A told B that C happened.", "A believed that C happened."),
        ("A told B that C happened.", "B believed that C happened."),
        ("A told B to do C.", "A wanted B to do C."),
        ("A didn't tell B to do C.", "B wanted to do C."),
    } <= set(zip(told["antecedent"], told["consequent"], strict=True))
    assert "A said to B that C happened." in set(design.items["antecedent"])
    assert design.rejected.empty
    assert design.balance["gap"].max() <= 1


def test_bulk_has_800_verbs_in_acceptable_frames_and_none_twice_in_a_list(tmp_path):
    init_study(tmp_path, "bulk")
    design = design_study(tmp_path)
    tests = design.lists[design.lists["kind"] == "test"]
    scores = load_acceptability().melt("verb", var_name="frame")
    assert tests["verb"].nunique() >= 800
    assert tests.merge(scores, how="left")["value"].min(skipna=False) > 0.5
    assert not tests.duplicated(["list", "verb"]).any()
    assert design.balance["gap"].max() <= 1


def test_the_shipped_acceptability_follows_the_raw_ratings(archives):
    ratings = read_megaattitude("acceptability", archives).query("tense == 'past'")
    means = ratings.groupby(["verb", "frame"], as_index=False)["response"].mean()
    both = load_acceptability().melt("verb", var_name="frame").merge(means).dropna()
    assert len(both) > 18_000
    assert both["value"].corr(both["response"]) > 0.85


def test_init_replaces_nothing_unasked(factive, tmp_path):
    (tmp_path / "study.toml").write_text("# mine")
    assert "--force" in factive("init", tmp_path, ok=False).err
    (tmp_path / "notes.txt").touch()
    assert "is a file" in factive("init", tmp_path / "notes.txt", ok=False).err
    assert "Did you mean 'bulk'" in factive("init", tmp_path, "--template", "bluk", ok=False).err
    assert (tmp_path / "study.toml").read_text() == "# mine"
    factive("init", tmp_path, "--force", "--template", "Bulk")
    assert 'verbs = "all"' in (tmp_path / "study.toml").read_text()
