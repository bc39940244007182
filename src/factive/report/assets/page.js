"use strict";

// Plotly's own toolbar is left out: it links to other sites, and the buttons above a figure save it.
const PLOT_CONFIG = { displayModeBar: false, responsive: true, showTips: false };
const PNG_SCALE = 3;
const MOST_LINES = 40;

// Draw into a <figure>. On a narrow screen it shrinks so far and then scrolls.
function draw(figure, { data, layout }) {
  const plot = figure.querySelector(".plot");
  const { width, ...flexible } = layout;
  const panels = Object.keys(layout).filter((key) => key.startsWith("xaxis")).length;
  plot.dataset.width = width;
  plot.style.maxWidth = `${width}px`;
  plot.style.minWidth = `${Math.min(width, panels > 1 ? 760 : 520)}px`;
  plot.style.height = `${layout.height}px`;
  return Plotly.react(plot, data, flexible, PLOT_CONFIG);
}

// A figure of dots and intervals cut down to some of its lines, in the order given.
function pickLines({ data, layout }, lines) {
  const places = new Map(lines.map((line, place) => [line, place]));
  const traces = data.map((trace) => {
    const kept = [...trace.y.keys()].filter((i) => places.has(Math.round(trace.y[i])));
    const pick = (values) => kept.map((i) => values[i]);
    const bars = trace.error_x;
    return {
      ...trace,
      x: pick(trace.x),
      y: pick(trace.y).map((y) => places.get(Math.round(y)) + y - Math.round(y)),
      hovertext: pick(trace.hovertext),
      error_x: bars && { ...bars, array: pick(bars.array), arrayminus: pick(bars.arrayminus) },
    };
  });
  const { meta, ...cut } = structuredClone(layout);
  cut.height -= (meta.lines.length - lines.length) * meta.line_height;
  for (const axis of Object.keys(cut).filter((key) => key.startsWith("yaxis"))) {
    cut[axis].tickvals = [...lines.keys()];
    cut[axis].ticktext = lines.map((line) => layout[axis].ticktext[line]);
    cut[axis].range = [lines.length - 0.3, -0.7];
  }
  return { data: traces, layout: cut };
}

// Whether a name has a word that starts with one of the comma-separated terms.
function matcher(query) {
  const spaced = (text) => ` ${text.toLowerCase().replace(/[\s_]+/g, " ").trim()}`;
  const terms = query.split(",").map(spaced).filter((term) => term !== " ");
  return (name) => !terms.length || terms.some((term) => spaced(name).includes(term));
}

// A long figure shows its first lines, and a box that finds the others.
function drawSearchable(figure, stored) {
  const names = stored.layout.meta.lines;
  const box = figure.querySelector(".find");
  const update = () => {
    const matches = matcher(box.querySelector("input").value);
    const found = [...names.keys()].filter((line) => matches(names[line]));
    const shown = found.slice(0, MOST_LINES);
    box.querySelector("output").value = `${shown.length} of ${names.length.toLocaleString("en")} shown`;
    return draw(figure, pickLines(stored, shown));
  };
  box.hidden = false;
  box.addEventListener("input", update);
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

// A saved figure has its full width, whatever the window's.
function saveFigure(figure, format) {
  const plot = figure.querySelector(".plot");
  const words = figure.querySelector("h3").textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return Plotly.downloadImage(plot, {
    format,
    filename: (words ?? ["figure"]).slice(0, 10).join("-"),
    width: Number(plot.dataset.width),
    height: plot.layout.height,
    scale: format === "png" ? PNG_SCALE : 1,
  });
}

for (const button of document.querySelectorAll(".save button")) {
  button.addEventListener("click", () => saveFigure(button.closest("figure"), button.dataset.format));
}
