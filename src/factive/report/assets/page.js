"use strict";

// Plotly's own toolbar is left out: it links to other sites, and the buttons above a figure save it.
const PLOT_CONFIG = { displayModeBar: false, responsive: true, showTips: false };
const LEGEND_HEIGHT = 30;
const MOST_LINES = {{ most_lines }};

const count = (number) => number.toLocaleString("en");
const axesOf = (layout, letter) => Object.keys(layout).filter((key) => key.startsWith(`${letter}axis`));

// Draw into a <figure>. On a narrow screen it shrinks so far and then scrolls.
async function draw(figure, { data, layout }) {
  const plot = figure.querySelector(".plot");
  const { width, ...flexible } = layout;
  const across = new Set(axesOf(layout, "x").map((key) => layout[key]).filter((axis) => axis.visible !== false).map((axis) => axis.domain?.[0])).size;
  const longestName = Math.max(0, ...(layout.yaxis.ticktext ?? []).map((name) => name.length));
  plot.dataset.width = width;
  plot.style.maxWidth = `${width}px`;
  plot.style.minWidth = `${Math.min(width, 100 + 6 * longestName + (longestName ? 95 : 200) * across)}px`;
  plot.style.height = `${layout.height}px`;
  await Plotly.react(plot, data, structuredClone(flexible), PLOT_CONFIG);
  // A legend that wraps takes more room than the layout left for its one line.
  const wrapped = (plot.querySelector(".legend .bg")?.height.baseVal.value ?? 0) - LEGEND_HEIGHT;
  if (wrapped <= 0) return;
  plot.style.height = `${layout.height + wrapped}px`;
  await Plotly.react(plot, data, { ...flexible, height: layout.height + wrapped, margin: { t: layout.margin.t + wrapped } }, PLOT_CONFIG);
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
      customdata: pick(trace.customdata),
      error_x: bars && { ...bars, array: pick(bars.array), arrayminus: pick(bars.arrayminus) },
    };
  });
  const { meta, ...rest } = layout;
  const cut = { ...structuredClone(rest), height: layout.height - (meta.lines.length - lines.length) * meta.line_height };
  for (const axis of axesOf(cut, "y")) {
    cut[axis].tickvals = [...lines.keys()];
    cut[axis].ticktext = lines.map((line) => layout.yaxis.ticktext[line]);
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

// Mark a clicked heading as the one sorted by, and return 1 for ascending or -1 for descending.
function sortDirection(heading) {
  const first = heading.matches(".number") ? "descending" : "ascending";
  const next = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? first;
  for (const other of heading.closest("thead").querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = next;
  return next === "ascending" ? 1 : -1;
}

// Order numbers or texts, with the missing ones last in either direction.
const collator = new Intl.Collator("en", { numeric: true });
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// A saved figure has its full width, whatever the window's.
function saveFigure(figure, format) {
  const plot = figure.querySelector(".plot");
  const words = figure.querySelector("h3").textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return Plotly.downloadImage(plot, {
    format,
    filename: (words ?? ["figure"]).slice(0, 12).join("-"),
    width: Number(plot.dataset.width),
    height: plot.clientHeight,
    scale: format === "png" ? {{ png_scale }} : 1,
  });
}

for (const button of document.querySelectorAll("button[data-format]")) {
  button.addEventListener("click", () => saveFigure(button.closest("figure"), button.dataset.format));
}
