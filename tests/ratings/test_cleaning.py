"""Each rule of exclusion, the statistics of agreement, and what is left to collect."""

import numpy as np
import pandas as pd
import pytest
from simulated_ratings import RATERS, add_clickers, logit_normal, simulate

from factive import FactiveError, Rules, clean, normalize


def careful(nu, shift, scale, noise, random):
    return random.normal(0.5 + nu / 5, 0.08).clip(0, 1)


@pytest.fixture
def study():
    """Four lists of 24 items and 4 checks, each with ten careful participants."""
    tests = simulate(careful)[["participant", "item", "response"]].assign(kind="test")
    checks = pd.DataFrame(
        [(who, 100 + number, number % 2, "check") for who in range(40) for number in range(4)],
        columns=tests.columns,
    )
    checks["expected"] = np.where(checks["response"], "high", "low")
    study = pd.concat([tests, checks], ignore_index=True)
    return study.assign(list=study["participant"] % 4 + 1, seconds=5.0, language="English")


def broken(cleaning):
    return cleaning.exclusions[["participant", "rule", "value"]].to_numpy().tolist()


def test_careful_participants_are_all_kept(study):
    cleaning = clean(study)
    pd.testing.assert_frame_equal(cleaning.kept, study)
    assert cleaning.methods.startswith("Of 40 participants, we excluded none, leaving 960 ratings")


@pytest.mark.parametrize(
    ("answers", "exclusions"),
    [
        ([0.9, 0.9, 0.1, 0.9], []),
        ([0.5, 0.5, 0.1, 0.9], []),
        ([0.9, 0.1, 0.1, 0.9], [[3, "checks", 0.5]]),
        ([0.5, 0.5, 0.5, 0.5], [[3, "checks", 0.5]]),
    ],
)
def test_three_checks_of_four_must_be_passed(study, answers, exclusions):
    study.loc[study.eval("participant == 3 and kind == 'check'"), "response"] = answers
    assert broken(clean(study)) == exclusions


def test_each_rule_names_its_participant_and_value(study):
    who, tests = study["participant"], study["kind"] == "test"
    study.loc[(who == 1) & tests, "response"] = 0.7
    study.loc[who == 2, "seconds"] = 0.2
    study.loc[who == 3, "language"] = "French"
    study.loc[who == 4, "language"] = " english"
    study.loc[who == 5, "status"] = "returned"
    study.loc[who == 7, "participant"] = 6
    study.loc[(who == 8) & tests, "response"] = 1 - study["response"]
    before = study.copy()
    cleaning = clean(study, Rules(one_list=True, require={"Language": ["English"]}))
    assert broken(cleaning) == [
        [1, "one_answer", 0.7],
        [2, "speed", 0.2],
        [3, "column", "French"],
        [5, "status", "returned"],
        [6, "second_list", 2],
        [8, "agreement", pytest.approx(-0.9, abs=0.2)],
    ]
    pd.testing.assert_frame_equal(study, before)
    assert set(study["participant"]) - set(cleaning.kept["participant"]) == {1, 2, 3, 5, 6, 8}
    assert cleaning.lists["needed"].tolist() == [1, 2, 2, 2]
    assert "Of 39 participants, we excluded 6 (1 for an incomplete" in cleaning.methods
    lenient = Rules(agreement=False, one_answer=False, min_seconds=0)
    assert broken(clean(study, lenient)) == [[5, "status", "returned"]]


def test_one_answer_is_honest_where_the_others_mostly_give_it():
    study = pd.DataFrame(
        [(who, item, "no" if who == item else "yes") for who in range(12) for item in range(8)],
        columns=["participant", "item", "response"],
    )
    study.loc[study["participant"] == 11, "response"] = "no"
    assert broken(clean(study)) == [[11, "one_answer", "no"]]


def test_one_answer_is_quoted_as_it_was_given(study):
    study["response"] = (study["response"] * 100).round().mask(study["participant"] == 1, 29)
    assert "answered 29 throughout" in set(clean(study).exclusions["reason"])


def test_a_platforms_word_for_a_good_submission_counts_as_ok(study):
    study["status"] = np.where(study["participant"] == 5, "RETURNED", "APPROVED")
    assert broken(clean(study)) == [[5, "status", "returned"]]
    assert normalize(study, "mean")["n"].sum() == 39 * 24


def test_one_required_value_needs_no_list(study):
    assert broken(clean(study, Rules(require={"language": "English"}))) == []


def test_the_ids_may_be_the_index_too(study):
    indexed = study.set_index(["participant", "item"], drop=False)
    pd.testing.assert_frame_equal(clean(indexed).kept, indexed)


def test_lists_need_their_planned_number(study):
    lists = clean(study, lists=[5], participants_per_list=12).lists
    assert lists["needed"].tolist() == [2, 2, 2, 2, 12]


def test_an_item_that_splits_its_raters_is_flagged_and_dropped_on_request(study):
    study.loc[study["item"] == 0, "response"] = [0, 1] * 5
    assert clean(study).items.query("flagged")["item"].tolist() == [0]
    assert 0 in set(clean(study).kept["item"])
    dropped = clean(study, Rules(drop_items=True))
    assert len(dropped.kept) == len(study) - 10
    assert "dropped 1 item of" in dropped.methods


def test_clickers_are_caught_without_checks_and_honest_people_kept():
    parts = []
    for seed, rater in enumerate(RATERS[:5]):
        study = add_clickers(simulate(rater, 1920, length=32, seed=seed), seed=seed)
        clickers = study.groupby("participant")["clicker"].first()
        parts.append(clean(study).participants.join(clickers, on="participant"))
    excluded = pd.concat(parts).groupby("clicker")["excluded"].mean()
    assert excluded[True] >= 0.9
    assert excluded[False] <= 0.02


@pytest.mark.parametrize("spread", [0, 0.3, 0.6])
def test_honest_people_are_kept_where_the_items_hardly_differ(spread):
    study = simulate(logit_normal, 2400, nu=np.random.default_rng(0).normal(0, spread, 2400))
    assert clean(study).participants["excluded"].mean() <= 0.02


def test_alpha_is_that_of_krippendorffs_worked_example():
    # Krippendorff (2011), Computing Krippendorff's alpha-reliability: four observers, 12 units.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    rows = [
        (who, unit, int(value))
        for who, values in enumerate(observers)
        for unit, value in enumerate(values)
        if value != "."
    ]
    judgments = pd.DataFrame(rows, columns=["participant", "item", "response"])
    assert clean(judgments, scale="1-5").alpha == pytest.approx(0.815, abs=5e-4)
    assert clean(judgments, scale="1.0-5.0").alpha == pytest.approx(0.849, abs=5e-4)


def test_split_half_reliability_is_the_share_of_true_variance():
    study = simulate(logit_normal, 1200, 6, 30, in_lists=False)
    means = study.groupby("item")[["response", "truth"]].mean()
    reliability = means["response"].corr(means["truth"]) ** 2
    assert clean(study, Rules(agreement=False)).split_half == pytest.approx(reliability, abs=0.04)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "change",
    [
        lambda study: study.query("participant == 0"),
        lambda study: study.head(1),
        lambda study: study.assign(status="incomplete"),
        lambda study: study.assign(seconds=0.1),
        lambda study: study.assign(response=1.0).query("kind == 'test'"),
        lambda study: study.query("kind == 'check'"),
    ],
)
def test_degenerate_studies_have_no_alpha_and_raise_nothing(study, change):
    cleaning = clean(change(study))
    assert cleaning.alpha is cleaning.split_half is None
    assert "nan" not in cleaning.methods


def test_row_order_changes_nothing(study):
    study = add_clickers(study)
    one, other = clean(study), clean(study.sample(frac=1))
    assert one.methods == other.methods
    for name in ("exclusions", "participants", "items", "lists"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name))


def test_bad_rules_are_refused(study):
    with pytest.raises(FactiveError, match="share from 0 to 1"):
        Rules(min_checks_passed=3)
    with pytest.raises(FactiveError, match="no column named 'native'"):
        clean(study, Rules(require={"native": ["yes"]}))


def test_a_status_that_is_not_about_submissions_excludes_nobody():
    judgments = simulate(logit_normal)
    jobs = judgments.assign(status=np.where(judgments["participant"] % 2, "student", "staff"))
    assert len(clean(jobs).kept) == len(clean(judgments).kept)
