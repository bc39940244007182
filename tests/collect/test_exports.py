"""Each export's files, read by Chromium with small stand-ins for the engines.

tests/fixtures/exports holds results from runs in the real ones.
"""

import csv
import io
import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from factive import FactiveError, export_study, load_lists, load_spec
from factive.collect.page import page_settings
from factive.study.folder import load_record

AS_TEXT = "html => new DOMParser().parseFromString(html, 'text/html').body.textContent"
PENNCONTROLLER = """
const anything = new Proxy(() => anything, { get: () => anything });
for (const name of `PennController DebugOff Sequence SetCounter SendResults shuffle randomize $
    newTrial newButton getButton newScale getScale newTextInput getTextInput getText newFunction`
    .split(/\\s+/)) window[name] = anything;
const GetURLParameter = () => undefined;
const texts = [];
const newText = (...parts) => (texts.push(parts.at(-1)), anything);
const Template = (table, makeTrial) => Object.assign(window, { table, makeTrial });
"""
JATOS = """
const load = (key) => JSON.parse(localStorage[key] ?? "{}");
const keep = async (key, value) => void (localStorage[key] = JSON.stringify(value));
window.jatos = {
  onLoad: (ready) => setTimeout(ready),
  urlQueryParameters: { PROLIFIC_PID: "someone" },
  studySessionData: load("session"),
  setStudySessionData: (data) => keep("session", data),
  submitResultData: (data) => keep("result", data),
  endStudyAjax: (successful) => keep("ended", successful),
  batchSession: {
    getAll: () => ({ earlier: { list: "1", finished: true }, gone: { list: "2", started: 0 } }),
    set: keep,
  },
};
"""


def test_ibex_mturk_has_one_finished_list_a_row_that_survives_its_script_element(
    make_study, open_page, tmp_path
):
    study = make_study(questions=True)
    [path] = export_study(study, "ibex-mturk", tmp_path / "batch.csv")
    batch = list(csv.DictReader(io.StringIO(path.read_bytes().decode("ascii"))))
    assert list(batch[0]) == ["gitid", "shuffleSequence", "practiceItemTypes", "defaults", "items"]
    page = open_page()
    for row, (name, wanted) in zip(batch, load_lists(study).groupby("list"), strict=True):
        assert not any(part in row["items"] for part in ("</", "${", "\n", "expected"))
        page.set_content(f"<script>var items = {row['items']};</script>")
        items = [item for item in page.evaluate("items") if item[0].startswith("factive:")]
        for (type_, controller, options, *_), item in zip(items, wanted.itertuples(), strict=True):
            assert (type_, controller) == (f"factive:{item.kind}:{name}:{item.item}", "Scale")
            text = page.evaluate(AS_TEXT, options["html"])
            assert text.startswith(item.antecedent) and text.endswith(item.consequent)
        assert json.loads(row["practiceItemTypes"]) == [items[0][0]]
        slider = json.loads(row["defaults"])[1]
        assert (slider["startValue"], slider["endValue"], slider["scaleLabels"]) == (0, 1, True)


def test_pcibex_shows_every_sentence_of_its_table_as_text(make_study, open_page, tmp_path):
    study = make_study(questions=True)
    script, table = export_study(study, "pcibex", tmp_path / "main.js")
    page = open_page()
    page.add_script_tag(content=PENNCONTROLLER)
    page.add_script_tag(path=script)
    assert page.evaluate("table") == table.name
    rows = list(csv.DictReader(io.StringIO(table.read_text(encoding="utf-8"))))
    assert "expected" not in rows[0]
    for row, item in zip(rows, load_lists(study).itertuples(), strict=True):
        texts = page.evaluate("row => (texts.length = 0, makeTrial(row), texts)", row)
        shown = [page.evaluate(AS_TEXT, html) for html in texts[:3:2]]
        assert (row["list"], shown) == (item.list, [item.antecedent, item.consequent])

    with ZipFile(*export_study(study, "pcibex", tmp_path / "project")) as project:
        assert project.namelist() == ["data_includes/main.js", "chunk_includes/items.csv"]
        assert project.read("chunk_includes/items.csv") == table.read_bytes()


def test_jatos_runs_our_page_on_the_neediest_list_and_resumes(make_study, open_page, tmp_path):
    study = make_study(("[collection]", '[collection]\ncompletion_url = "http://127.0.0.1:1/done"'))
    with ZipFile(*export_study(study, "jatos", tmp_path / "study.jzip")) as archive:
        [description] = [name for name in archive.namelist() if "/" not in name]
        jas = json.loads(archive.read(description))
        data = jas["data"]
        html = archive.read(f"{data['dirName']}/{data['componentList'][0]['htmlFilePath']}")
    assert description.endswith(".jas") and jas["version"] == "3"
    assert "<" not in data["title"] and b"expected" not in html
    assert "GeneralSingle" in data["batchList"][0]["allowedWorkerTypes"]

    page = open_page()
    page.route("**/*", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.route("**/jatos.js", lambda route: route.fulfill(body=JATOS))
    page.goto("http://127.0.0.1:1/start")
    for name in ("I agree to take part", "Start"):
        page.get_by_role("button", name=name).press("Enter")
    seen = []
    for number, position in enumerate(["Practice 1", *(f"Item {n}" for n in range(1, 6))]):
        expect(page.locator("#position")).to_contain_text(position)
        seen.append((*page.locator(".sentence").all_text_contents(), f"0.{number}5"))
        page.get_by_role("slider").fill(seen[-1][-1])
        page.get_by_role("button").press("Enter")
        if number in (0, 3):
            expect(page.get_by_role("status")).to_have_text("Saved")
            page.reload()
    expect(page.locator(".code")).to_have_text("C0DE")

    result = json.loads(page.evaluate("localStorage.result"))
    assert [(row["antecedent"], row["consequent"], row["response"]) for row in result] == seen
    wanted = load_lists(study).query("list == '2'")[["item", "kind", "antecedent", "consequent"]]
    stored = [[row[column] for column in wanted] for row in result]
    assert sorted(stored) == sorted(wanted.to_numpy().tolist())
    assert {row["participant"] for row in result} == {"someone"}
    assert page.evaluate("localStorage.ended") == "true"


@pytest.mark.parametrize(
    ("host", "name"),
    [("ibex-mturk", "a.csv"), ("pcibex", "a.zip"), ("pcibex", "a.js"), ("JATOS", "a.jzip")],
)
def test_an_export_replaces_its_own_file_and_another_only_by_force(
    make_study, factive, tmp_path, host, name
):
    study, path = make_study(), tmp_path / name
    command = ["export", study, "--to", host, "-o", path]
    path.write_text("mine")
    assert "--force" in factive(*command, ok=False).err
    assert path.read_text() == "mine"
    factive(*command, "--force")
    assert str(path) in factive(*command).out
    assert load_record(study).exports == (host.lower(),)


def test_a_wrong_host_or_output_is_explained(make_study, factive, tmp_path):
    study = make_study()

    def complaint(host, output):
        return factive("export", study, "--to", host, "-o", output, "--force", ok=False).err

    assert "Did you mean 'pcibex'" in complaint("pcibx", tmp_path / "a.zip")
    assert "End its name in .jzip" in complaint("jatos", tmp_path / "a.csv")
    assert "also the input" in complaint("ibex-mturk", study / "lists.csv")
    assert "Cannot write" in complaint("ibex-mturk", study / "lists.csv" / "a.csv")


@pytest.mark.parametrize(
    ("scale", "step", "positions"),
    [("0-1", 0.01, 101), ("1-100", 1, 100), ("1.0-7.0", 0.1, 61), ("1-1000", 1, 1000)],
)
def test_a_slider_moves_in_round_steps_from_end_to_end(make_study, scale, step, positions):
    slider = page_settings(load_spec(make_study(("slider", scale))))["scale"]
    assert (slider["step"], slider["positions"]) == (step, positions)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("test,know", "filler,know", "has a kind other than"),
        ("Jo knew that it rained.", "", "has no antecedent"),
        ("test,script", "test,know", "is in its list twice"),
        ("1,test,know", "3,check,know", "is in a list with no test item"),
    ],
)
def test_a_slip_in_the_lists_is_refused(make_study, tmp_path, old, new, fault):
    lists = make_study() / "lists.csv"
    lists.write_text(lists.read_text().replace(old, new))
    with pytest.raises(FactiveError, match=f"item 'know' of list '.' {fault}"):
        export_study(lists.parent, "jatos", tmp_path / "study.jzip")
