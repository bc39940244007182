"""What holds for every format."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import platform_files as files
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factive import FactiveError, import_results

PEOPLE = list(files.sittings(4, 6))
every_format = pytest.mark.parametrize("name", files.WRITERS)


def write(name, people=PEOPLE, folder=Path()):
    files.WRITERS[name](folder / name, people)
    return folder / name


def by_participant(judgments, name):
    """Each participant's (item, response), the item being the last number in its id."""
    shift = name == "ibex.txt"
    items = [int(re.findall(r"\d+", item)[-1]) - shift for item in judgments["item"]]
    rows = judgments.assign(item=items).groupby("participant", sort=False)
    return [sorted(zip(one["item"], one["response"], strict=True)) for _, one in rows]


@every_format
@settings(max_examples=6)
@given(st.integers(2, 5), st.integers(3, 12), st.integers(0, 99))
def test_ratings_survive(name, participants, each, seed):
    people = list(files.sittings(participants, each, seed=seed))
    with TemporaryDirectory() as folder:
        judgments = import_results(write(name, people, Path(folder)))
    assert by_participant(judgments, name) == [sorted(ratings) for ratings in people]


@every_format
def test_a_second_import_adds_nothing(factive, name):
    factive("import", write(name))
    once = Path("judgments.csv").read_bytes()
    assert "answers that were read twice" in factive("import", name, name).out
    assert Path("judgments.csv").read_bytes() == once


@every_format
def test_a_later_download_adds_only_the_newcomers(name):
    Path("later").mkdir()
    early = import_results(write(name, PEOPLE[:2]))
    both = import_results([name, write(name, PEOPLE, Path("later"))])
    assert len(both) == 24
    assert set(early["participant"]) < set(both["participant"])


@pytest.mark.parametrize(
    "name",
    [
        "ibex.txt",
        "pcibex.csv",
        "mturk.csv",
        "ibex-mturk.csv",
        "jspsych.json",
        "jspsych.csv",
        "qualtrics.csv",
    ],
)
@settings(max_examples=15)
@given(st.integers(1, 400))
def test_a_cut_file_is_refused_or_has_only_true_ratings(name, lost):
    with TemporaryDirectory() as folder:
        path = write(name, folder=Path(folder))
        path.write_bytes(path.read_bytes()[:-lost])
        try:
            judgments = import_results(path, output := Path(folder, "out.csv"))
        except FactiveError as error:
            assert re.search(rf"{name}.* line \d+", str(error))
            assert not output.exists()
            return
    for found, ratings in zip(by_participant(judgments, name), PEOPLE, strict=False):
        assert set(found) <= set(ratings)


@pytest.mark.parametrize("format", ["ibex", "mturk", "qualtrics", "jspsych", "long"])
def test_a_file_that_lacks_the_format_given_is_refused(format):
    Path("notes.csv").write_text("day,weather\nMonday,rain\nTuesday,sun\n")
    with pytest.raises(FactiveError, match=r"notes\.csv"):
        import_results("notes.csv", format=format)


@given(st.binary(max_size=60) | st.text('[]{}",:\n#1a ', max_size=60).map(str.encode))
def test_junk_is_refused_without_a_traceback(content):
    Path("junk.csv").write_bytes(content)
    with pytest.raises(FactiveError):
        import_results("junk.csv", "out.csv")
    assert not Path("out.csv").exists()
