// Cycles by cause, as bars on one scale: one for each pipe of a run, or for each of several runs.
import { causeGlossary, cyclesIn, fittingLabel, partsOf, splitBar } from "./causes.js";
import { fill, html, onWidth } from "./dom.js";
import { grouped } from "./numbers.js";

/** `bars` is a list of {label, cycles: {cause: count}}. */
export function causeChart({ bars }) {
  const scale = Math.max(1, ...bars.map((bar) => cyclesIn(bar.cycles)));
  const rows = bars.map((bar) => {
    const track = html("div", { class: "track" });
    onWidth(track, (width) => {
      const labelsFor = (cause, cycles) =>
        fittingLabel([`${cause} ${grouped(cycles)}`, grouped(cycles)], (width * cycles) / scale);
      fill(track, splitBar(bar.cycles, scale, labelsFor));
    });
    const sum = html("span", { class: "number" }, grouped(cyclesIn(bar.cycles)));
    return [html("span", { class: "name" }, bar.label), track, sum];
  });
  const causes = new Set(bars.flatMap((bar) => partsOf(bar.cycles).map(([cause]) => cause)));
  return [html("div", { class: "cause-chart" }, rows), causeGlossary(causes)];
}
