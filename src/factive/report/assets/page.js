"use strict";

// Plotly's own toolbar is left out: it links to other sites, and the buttons above a figure save it.
const PLOT_CONFIG = { displayModeBar: false, responsive: true, showTips: false };
const PNG_SCALE = 3;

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

async function drawStoredFigures() {
  for (const stored of document.querySelectorAll("figure script")) {
    await draw(stored.closest("figure"), JSON.parse(stored.textContent));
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
