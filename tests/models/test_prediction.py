import pandas as pd
import pytest

from factive import FactiveError, predict, predict_file, read_table
from factive.models import prediction


@pytest.fixture
def folder(trained):
    return trained["nli"][1]


def test_a_file_keeps_its_rows_and_order_across_chunks(planted, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(prediction, "CHUNK_ROWS", 7)
    table = planted[["antecedent", "consequent", "score"]][:30].assign(id="007")
    table.to_csv(tmp_path / "in.csv", index=False)
    assert predict_file(tmp_path / "in.csv", tmp_path / "out.csv", folder) == 30
    written = read_table(tmp_path / "out.csv")
    assert list(written) == [
        "antecedent",
        "consequent",
        "input_score",
        "id",
        "score",
        "low",
        "high",
    ]
    assert written["antecedent"].tolist() == table["antecedent"].tolist()
    assert set(written["id"]) == {"007"}
    alone = [predict(table[row : row + 1], folder)["score"].item() for row in (0, 13, 29)]
    assert written["score"].astype(float).iloc[[0, 13, 29]].tolist() == pytest.approx(
        alone, abs=2e-3
    )


@pytest.mark.parametrize(("text", "message"), [("very " * 600, "longer than"), (" ", "is empty")])
def test_a_bad_row_is_named_and_nothing_is_written(factive, folder, tmp_path, text, message):
    pd.DataFrame({"antecedent": ["A knew.", text], "consequent": "C."}).to_csv(tmp_path / "in.csv")
    arguments = ("--pairs", tmp_path / "in.csv", "-o", tmp_path / "out.csv", "--model", folder)
    error = factive("predict", *arguments, ok=False).err
    assert "row 3" in error and message in error
    assert [file.name for file in tmp_path.iterdir()] == ["in.csv"]


def test_another_file_is_not_overwritten(factive, folder, tmp_path):
    (tmp_path / "out.csv").write_text("participant,item,response\n")
    arguments = ("predict", "A knew.", "C.", "-o", tmp_path / "out.csv", "--model", folder)
    assert "--force" in factive(*arguments, ok=False).err
    assert (tmp_path / "out.csv").read_text() == "participant,item,response\n"


def test_typography_does_not_change_a_score(folder):
    pairs = [
        ("A didn't know that C.", "C happened."),
        ("A didn’t  know\xa0that C. ", "C happened."),
    ]
    assert predict(pairs, folder)["score"].nunique() == 1


def test_wrong_arguments_say_what_to_give(factive, folder):
    assert "two sentences" in factive("predict", "A knew.", ok=False).err
    with pytest.raises(FactiveError, match="list of such pairs"):
        predict(["A knew.", "C happened."], folder)
    assert predict([], folder).empty
