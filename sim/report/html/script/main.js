// Draws every figure of the page from the data inside it.
import { causeChart } from "./cause_chart.js";
import { causePatterns } from "./causes.js";
import { button, fill } from "./dom.js";
import { explorer } from "./explorer.js";
import { plotFigure } from "./plot.js";

const FIGURES = { causes: causeChart, explorer, plot: plotFigure };

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

document.body.append(causePatterns());
document.querySelector("body > header").append(button("◐", "Switch light and dark", switchTheme));
for (const figure of document.querySelectorAll("[data-figure]")) {
  const data = JSON.parse(figure.querySelector("script").textContent);
  fill(figure, FIGURES[figure.dataset.figure](data));
}
