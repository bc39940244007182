from xml.etree import ElementTree

import pytest


class Reader:
    """A page in Chromium, used as a reader would use it."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[data-ready=true]", state="attached")

    def figure(self, title):
        return self.page.locator("figure", has=self.page.locator("h3", has_text=title)).first

    def traces(self, title):
        return self.figure(title).locator(".plot").evaluate(_TRACES)

    def lines(self, title):
        return self.figure(title).locator(".ytick text").all_text_contents()

    def point_at(self, point):
        point.scroll_into_view_if_needed()
        box = point.bounding_box()
        place = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.mouse.move(*place)
        self.page.wait_for_selector(".hoverlayer .hovertext")
        return place

    def hover(self, title):
        """The text that the figure's first point shows under the pointer."""
        self.point_at(self.figure(title).locator(".scatterlayer .point").first)
        return self.figure(title).locator(".hoverlayer .hovertext").text_content()

    def download(self, button):
        with self.page.expect_download() as download:
            button.click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def saved_text(self, title):
        """All the text of the figure's SVG file, which must be well-formed."""
        _, content = self.download(self.figure(title).get_by_role("button", name="SVG"))
        return " ".join(ElementTree.fromstring(content).itertext())

    def rows(self, table):
        return table.locator("tbody tr:visible").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )


_TRACES = """plot => plot._fullData.map(trace => ({
    name: trace.name, x: [...trace.x], y: [...trace.y], hover: trace.customdata, axis: trace.xaxis,
    above: trace.error_x?.array, below: trace.error_x?.arrayminus,
}))"""


@pytest.fixture(scope="module")
def open_page(browser):
    """Open a file offline. Any request, dialog or script error fails the module's tests."""
    faults, contexts = [], []

    def open_file(path, width=1300):
        contexts.append(browser.new_context(offline=True, viewport={"width": width, "height": 900}))
        page, address = contexts[-1].new_page(), path.resolve().as_uri()
        local = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(address)
        reader = Reader(page)
        reader.settle()
        return reader

    yield open_file
    for context in contexts:
        context.close()
    assert faults == []
