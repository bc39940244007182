// A long figure shows its first lines, and a box that finds the others.
function drawSearchable(figure, stored) {
  const names = stored.layout.meta.lines;
  const box = figure.querySelector(".find");
  let most = MOST_LINES;
  const update = () => {
    const matches = matcher(box.querySelector("input").value);
    const found = [...names.keys()].filter((line) => matches(names[line]));
    const shown = found.slice(0, most);
    box.querySelector("button").hidden = shown.length === found.length;
    box.querySelector("output").value = `${shown.length} of ${count(names.length)} shown`;
    return draw(figure, pickLines(stored, shown));
  };
  box.hidden = false;
  box.addEventListener("input", update);
  box.querySelector("button").addEventListener("click", () => {
    most += MOST_LINES;
    update();
  });
  return update();
}

async function drawStoredFigures() {
  for (const script of document.querySelectorAll("figure script")) {
    const stored = JSON.parse(script.textContent);
    const long = stored.layout.meta?.lines.length > MOST_LINES;
    await (long ? drawSearchable : draw)(script.closest("figure"), stored);
    // Let the page answer the reader between figures.
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.ready = "true";
}

function sortRows(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = sortDirection(heading);
  const value = (row) => {
    const text = row.cells[heading.cellIndex].textContent || null;
    return text && heading.matches(".number") ? parseFloat(text.replace("−", "-").replaceAll(",", "")) : text;
  };
  body.append(...[...body.rows].sort((a, b) => compare(value(a), value(b), direction)));
}

function findRows(box) {
  const matches = matcher(box.querySelector("input").value);
  const rows = [...box.parentElement.querySelector("tbody").rows];
  for (const row of rows) row.hidden = ![...row.cells].some((cell) => matches(cell.textContent));
  box.querySelector("output").value = `${count(rows.filter((row) => !row.hidden).length)} of ${count(rows.length)} shown`;
}

for (const heading of document.querySelectorAll(".table th")) heading.addEventListener("click", () => sortRows(heading));
for (const box of document.querySelectorAll(".table .find")) box.addEventListener("input", () => findRows(box));
drawStoredFigures();
