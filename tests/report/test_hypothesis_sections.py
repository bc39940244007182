import pytest

from factive import analyze_hypothesis, load_lexicon
from factive.report.hypothesis import hypothesis_sections
from factive.report.page import write_page


def test_the_page_shows_each_finding(tmp_path, open_page):
    lexicon = load_lexicon(sentences=False)
    findings = analyze_hypothesis(lexicon[lexicon["verb"].between("h", "s")])
    write_page(tmp_path / "findings.html", "Findings", hypothesis_sections(findings))
    reader = open_page(tmp_path / "findings.html")

    assert reader.page.locator("section > p").all_inner_texts() == findings.summary()
    drawn = [trace["x"] for trace in reader.traces("How much each side explains")]
    for values, column in zip(drawn, ("r2", "baseline", "ceiling"), strict=True):
        assert values == pytest.approx(findings.explained[column].tolist(), abs=1e-4)
    assert "like" in reader.lines("Negation reverses the desire")
    points = reader.traces("The classes on a map")[:-1]
    assert [len(trace["x"]) for trace in points] == findings.class_summary["size"].tolist()
    assert reader.hover("Predicted from belief").startswith(tuple(findings.classes["verb"]))
