// The figures that sim/report/html/figures.h embeds as JSON.
import { causeChart } from "./cause_chart.js";
import { drawAtOnce, fill } from "./dom.js";
import { explorer } from "./explorer.js";
import { plotFigure } from "./plot.js";

const FIGURES = { causes: causeChart, explorer, plot: plotFigure };

/**
 * @param {ParentNode} root
 * @param {number} [line] The source line to select at the start, if it has an instruction.
 */
export function drawFigures(root, line) {
  for (const figure of root.querySelectorAll("[data-figure]")) {
    const data = JSON.parse(figure.querySelector("script").textContent);
    fill(figure, FIGURES[figure.dataset.figure](data, line));
  }
  drawAtOnce();
}
