from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factive import (
    FactiveError,
    filter_lexicon,
    load_lexicon,
    normalize,
    plot_map,
    plot_verbs,
    read_table,
    save_figure,
    simulate,
    write_explorer,
    write_table,
)
from factive.report.labels import place_labels


@pytest.fixture(scope="module")
def lexicon():
    return load_lexicon(sentences=False)


def test_draws_each_verbs_scores(lexicon):
    rows = filter_lexicon(lexicon, verb="like,find out", frame="that S", inference="desire")
    figure = plot_verbs(rows, sort=False)
    assert figure.layout.yaxis.ticktext.tolist() == ["find out", "like"]
    for trace, polarity in zip(figure.data, ("positive", "negative"), strict=True):
        assert list(trace.x) == rows.loc[rows["polarity"] == polarity, "score"].tolist()


def test_verbs_go_by_the_score_in_which_they_differ_most(lexicon):
    def order(verbs):
        figure = plot_verbs(filter_lexicon(lexicon, verb=verbs, frame="that S"))
        return figure.layout.yaxis.ticktext.tolist()

    assert order("know,pretend,suspect") == ["know", "suspect", "pretend"]
    assert order("hate,know,like") == ["like", "know", "hate"]


def test_verbs_of_several_frames_are_named_in_them(lexicon):
    rows = filter_lexicon(lexicon, verb="freak out,tell", frame="be V that S,NP that S")
    assert {"be freaked out that S", "be told that S", "tell NP that S"} <= set(
        plot_verbs(rows).layout.yaxis.ticktext
    )


def test_scores_read_as_text_give_the_same_figure(lexicon, tmp_path):
    rows = filter_lexicon(lexicon, verb="hope,like", frame="that S")
    write_table(rows.rename(columns={"polarity": "antecedent_polarity"}), tmp_path / "scores.csv")
    read = filter_lexicon(read_table(tmp_path / "scores.csv"), polarity="negative")
    expected = plot_verbs(rows.query("polarity == 'negative'"))
    assert [list(t.x) for t in plot_verbs(read).data] == [list(t.x) for t in expected.data]


def test_a_simulated_studys_figure_says_so_and_credits_nobody(lexicon, tmp_path):
    rows = filter_lexicon(lexicon, verb="hope,like,know", frame="that S")
    items = rows[["item", "verb", "frame", "inference"]].assign(
        antecedent_polarity=rows["polarity"]
    )
    scores = normalize(simulate(items))
    for figure in (plot_verbs(scores), plot_map(scores)):
        notes = " ".join(note.text for note in figure.layout.annotations)
        assert "SIMULATED" in notes
        assert "MegaAttitude" not in notes
    with pytest.raises(FactiveError, match="factive report"):
        write_explorer(scores, tmp_path / "verbs.html")


def test_a_map_names_the_verbs_asked_for(lexicon):
    figure = plot_map(lexicon, "belief_negative", "desire_positive", named=["hope", "xyzzy"])
    hope = lexicon.query("verb == 'hope' and frame == 'NP V that S' and inference == 'desire'")
    names = figure.data[-1]
    assert names.text == ("hope",)
    assert names.y[0] == hope.loc[hope["polarity"] == "positive", "score"].item()
    with pytest.raises(FactiveError, match="No cell is named 'desire'"):
        plot_map(lexicon, "desire")


@pytest.mark.usefixtures("browser")
def test_saves_a_figure_for_a_paper(factive, tmp_path):
    path = tmp_path / "verbs.svg"
    factive("lexicon", "--verb", "like,know", "--frame", "that S", "-o", path)
    text = list(ElementTree.parse(path).getroot().itertext())
    assert {"like", "know", "neg-raising"} <= set(text)
    assert any("MegaAttitude" in line for line in text)


def test_says_what_to_do_without_a_browser(factive, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "chrome"))
    outcome = factive("lexicon", "--verb", "like", "-o", tmp_path / "like.pdf", ok=False)
    assert "write an .html page" in outcome.err


def test_refuses_what_cannot_be_saved(lexicon, tmp_path):
    figure = plot_verbs(lexicon.query("frame == 'NP V that S' and inference == 'desire'"))
    with pytest.raises(FactiveError, match=r"\.svg, \.pdf or \.png"):
        save_figure(figure, tmp_path / "verbs.jpg")
    with pytest.raises(FactiveError, match="Choose fewer verbs"):
        save_figure(figure, tmp_path / "verbs.png")
    assert not list(tmp_path.iterdir())


@given(st.lists(st.tuples(st.floats(0, 300), st.floats(0, 200)), min_size=1, max_size=30))
def test_names_keep_inside_the_panel_and_apart(places):
    points = np.array(places)
    sides = place_labels(["abcdefgh"] * len(points), points, points, (300, 200), 10)
    ways = {"right": (32, 0), "left": (-32, 0), "top": (0, 13.5), "bottom": (0, -13.5)}
    centres = [
        points[position] + next(way for word, way in ways.items() if word in side)
        for position, side in sides.items()
    ]
    assert len(centres) <= 10
    for position, centre in enumerate(centres):
        assert 24 < centre[0] < 276
        assert 6 < centre[1] < 194
        assert all((abs(centre - other) > (49, 12)).any() for other in centres[:position])
