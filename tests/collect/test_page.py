"""The participant's page and the dashboard in a real browser, through to the saved row."""

import resource
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from factive.study.database import read_responses

expect.set_options(timeout=20_000)
PROLIFIC_QUERY = f"?PROLIFIC_PID={'a1' * 12}&STUDY_ID={'b2' * 12}&SESSION_ID={'c3' * 12}"


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def at(page, position):
    expect(page.locator("#position")).to_have_text(position)
    return tuple(page.locator(".sentence").all_text_contents()[:2])


def rate(page, value):
    page.get_by_role("slider").fill(value)
    press(page, "Continue")


def begin(page):
    """Consent, read the instructions and practise."""
    press(page, "I agree to take part")
    press(page, "Start")
    rate(page, "1")
    expect(page.locator(".feedback")).to_have_text("Robin's jar is <open>.")
    press(page, "Continue")
    expect(page.get_by_role("heading")).to_have_text("End of the practice")
    press(page, "Continue")
    return page


def rate_all(page):
    seen = {}
    for number in range(1, 6):
        seen[at(page, f"Item {number} of 5")] = f"0.{number}5"
        rate(page, f"0.{number}5")
    return seen


@pytest.fixture
def mock_prolific(tmp_path):
    (tmp_path / "complete.html").write_text("Submission received")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{mock.server_port}/complete.html?cc=C0DE"
        mock.shutdown()


def test_from_consent_to_the_saved_rows_and_the_completion_link(serve, open_page, mock_prolific):
    server = serve(
        ("[collection]", f'[collection]\ncompletion_url = "{mock_prolific}"'), questions=True
    )
    page = open_page(server.links.study + PROLIFIC_QUERY)
    expect(page.get_by_role("heading")).to_have_text('Jo\'s <study> of "things"')
    seen = rate_all(begin(page))
    press(page, "Finish")  # a required question is open
    page.get_by_label("no, it isn't").check()
    page.get_by_label("Anything else? (optional)").fill("<b>é</b>")
    press(page, "Finish")
    expect(page.locator(".code")).to_have_text("C0DE")
    page.wait_for_url(mock_prolific)

    rows = server.judgments()
    assert rows["kind"].iloc[0] == "practice"
    stored = rows[1:].set_index(["antecedent", "consequent"])["response"]
    assert list(stored.items()) == list(seen.items())
    assert rows["seconds"].between(0.001, 60).all()
    assert rows[["status", "native", "comment"]].drop_duplicates().to_numpy().tolist() == [
        ["ok", "no, it isn't", "<b>é</b>"]
    ]
    assert "a1" * 12 in (server.folder / "private" / "platform_ids.csv").read_text()

    page.goto(server.links.study)  # back, without the ids
    expect(page.locator(".code")).to_have_text("C0DE")
    assert len(server.sql("SELECT * FROM participants")) == 1


def test_the_keyboard_alone_answers_and_an_untouched_slider_does_not(serve, open_page):
    server = serve()
    page = open_page(server.links.study)
    for heading in ("study", "Instructions"):
        expect(page.get_by_role("heading", name=heading)).to_be_focused()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    # What a screen reader announces when the item appears.
    slider = page.get_by_role("slider", name="Robin managed to open the jar. If the first sentence")
    expect(slider).to_be_focused()
    assert slider.get_attribute("aria-valuetext").startswith("Not answered")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").first).to_have_text("Move or click the slider first.")
    assert read_responses(server.folder) is None

    for key in ("End", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Saved")
    expect(page.get_by_role("button")).to_have_accessible_description("Robin's jar is <open>.")
    expect(page.get_by_role("button")).to_be_focused()
    assert server.judgments()["response"].tolist() == ["0.99"]


def test_touch_on_a_narrow_phone(serve, open_page):
    server = serve()
    phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    page = begin(open_page(server.links.study, **phone))
    for number, share in enumerate((0.5, 0.02), 1):
        at(page, f"Item {number} of 5")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        box = page.get_by_role("slider").bounding_box()
        page.get_by_role("slider").tap(position={"x": share * box["width"], "y": box["height"] / 2})
        page.get_by_role("button").tap()
    at(page, "Item 3 of 5")
    assert server.judgments()["response"].tolist() == ["1.00", "0.50", "0.00"]


@pytest.mark.parametrize(
    ("scale", "answers"),
    [('"likert"', ["7", "2"]), ('["no", "<b>so</b>", "yes"]', ["<b>so</b>", "no"])],
)
def test_other_scales_with_a_rating_of_acceptability(serve, open_page, scale, answers):
    server = serve(('"slider"', f'{scale}\nacceptability = "Natural?"'))
    page = open_page(server.links.study)
    press(page, "I agree to take part")
    press(page, "Start")
    inference, natural = (page.get_by_role("group").nth(index) for index in range(2))
    inference.get_by_role("radio", name=answers[0]).check()
    press(page, "Continue")
    expect(page.locator(".reminder")).to_contain_text("for both questions")
    expect(natural).to_contain_text("Natural?")
    natural.get_by_role("radio", name=answers[1]).check()
    press(page, "Continue")
    expect(page.get_by_role("status")).to_have_text("Saved")
    assert server.judgments()[["response", "acceptability"]].iloc[0].tolist() == answers


def test_reloads_lost_requests_and_a_killed_server_lose_and_double_nothing(serve, open_page):
    server = serve()
    page = begin(open_page(server.links.study))
    trouble, status = page.locator("#trouble"), page.get_by_role("status")
    first = at(page, "Item 1 of 5")
    page.reload()
    assert at(page, "Item 1 of 5") == first

    # The answer arrives, and the reply is lost.
    page.route("**/api/save", lambda route: (route.fetch(), route.abort()), times=1)
    rate(page, "0.11")
    at(page, "Item 2 of 5")

    # The answer never arrives, and the participant reloads.
    page.route("**/api/save", lambda route: route.abort())
    rate(page, "0.22")
    expect(trouble).to_contain_text("cannot be reached")
    page.unroute_all()
    page.reload()
    at(page, "Item 3 of 5")

    server.kill()
    rate(page, "0.33")
    expect(trouble).to_contain_text("has not reached the study yet")
    expect(status).not_to_have_text("Saved")
    server.start()
    at(page, "Item 4 of 5")
    expect(status).to_have_text("Saved")
    expect(trouble).to_be_empty()
    assert server.judgments()["response"].tolist() == ["1.00", "0.11", "0.22", "0.33"]


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_is_shown_and_the_answer_is_stored_once_there_is_room(serve, open_page):
    server = serve()
    page = begin(open_page(server.links.study))
    at(page, "Item 1 of 5")
    room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    rate(page, "0.42")
    expect(page.locator("#trouble")).to_contain_text("its disk may be full")
    expect(page.get_by_role("status")).not_to_have_text("Saved")
    assert server.visitor(platform_id="newcomer").post("join").status_code == 507
    assert len(server.judgments()) == 1

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
    at(page, "Item 2 of 5")
    assert server.judgments()["response"].tolist() == ["1.00", "0.42"]
    assert server.visitor(platform_id="newcomer").join().list == "2"


def test_declining_stores_nothing_leaving_is_noted_and_a_full_study_says_so(serve, open_page):
    server = serve(("participants = 2", "participants = 1"))
    page = open_page(server.links.study)
    press(page, "I do not agree")
    expect(page.get_by_role("heading")).to_have_text("Thank you for your time")
    assert server.sql("SELECT * FROM participants") == []

    page.reload()
    press(page, "I agree to take part")
    expect(page.get_by_role("heading")).to_have_text("Instructions")
    server.visitor().join()
    page.goto("about:blank")
    expect(open_page(server.links.study).get_by_role("heading")).to_have_text("This study is full")
    assert server.sql("SELECT list FROM participants WHERE closed") == [("1",)]


def test_in_a_lab_one_browser_serves_one_participant_after_another(serve, open_page):
    # `rate_all` may fail the checks, which would free the first list again.
    server = serve(("agreement = false", "agreement = false\nmin_checks_passed = 0"))
    page = begin(open_page(f"{server.links.study}?lab"))
    rate_all(page)
    press(page, "Start for the next participant")
    at(begin(page), "Item 1 of 5")
    assert server.judgments().groupby("list").size().to_dict() == {"1": 6, "2": 1}


def test_the_dashboard_shows_progress_and_exclusions_and_previews_any_list(serve, open_page):
    server = serve(("[cleaning]", '[cleaning]\nrequire = { comment = ["fine"] }'), questions=True)
    server.visitor().join().complete(comment="fine")
    server.visitor().join().complete(comment="<img src=x onerror=alert(1)>")
    server.visitor().join()
    page = open_page(server.links.dashboard)
    expect(page.get_by_text("1 of 4 places are filled")).to_be_visible()
    assert page.locator("dd").all_text_contents() == ["1", "1", "1", "0", "2"]
    expect(page.get_by_role("region", name="Exclusions")).to_contain_text("comment")
    assert page.locator("img").count() == 0 and "#" not in page.url
    with page.expect_download() as download:
        page.get_by_role("link", name="judgments.csv").press("Enter")
    assert len(download.value.path().read_text().splitlines()) == 13

    before = [server.sql(f"SELECT * FROM {table}") for table in ("participants", "responses")]
    page.goto(page.get_by_role("link", name="Preview list 2").evaluate("link => link.href"))
    assert ('Jo said "yes, it\'s over".', "It's over.") in rate_all(begin(page))
    page.get_by_label("yes").check()
    press(page, "Finish")
    expect(page.get_by_text("Nothing was stored.")).to_be_visible()
    assert [
        server.sql(f"SELECT * FROM {table}") for table in ("participants", "responses")
    ] == before
