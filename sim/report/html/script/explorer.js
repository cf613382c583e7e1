// One or more runs: their timelines, and the source and instructions of the one last picked.
import { fill, html } from "./dom.js";
import { Selection } from "./selection.js";
import { sourceListing } from "./source.js";
import { stepper } from "./stepper.js";
import { Timeline } from "./timeline.js";

/** The first instruction worth a look: one with lanes, if there is any. */
function selectStart(selection, run) {
  const withLanes = run.ops.findIndex((op) => op.detail?.repeats[0]?.banks);
  if (run.ops.length > 0) selection.selectOp(run, Math.max(withLanes, 0));
}

function runTabs(runs, selection) {
  const tabs = runs.map((run) =>
    html("button", { type: "button", click: () => selectStart(selection, run) }, run.label),
  );
  selection.watch(() =>
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", runs[index] === selection.run)),
  );
  const verdict = html("p", { class: "note" });
  selection.watch(() => fill(verdict, selection.run.verdict));
  return [html("div", { class: "controls tabs" }, tabs), verdict];
}

function summaryNotes(runs) {
  return runs
    .filter((run) => run.summarised)
    .map((run) =>
      html("p", { class: "note summarised" }, runs.length > 1 && `${run.label}: `, run.summarised),
    );
}

export function explorer({ runs, parts }) {
  const selection = new Selection(runs[0]);
  if (parts.stepper) {
    selectStart(selection, runs[0]);
    // Until the reader picks a bar, the timeline shows its help and all of the run.
    Object.assign(selection, { lane: undefined, span: undefined });
  }
  const panes = [parts.source && sourceListing(selection), parts.stepper && stepper(selection)];
  const hasPanes = panes.some(Boolean);
  return [
    parts.timeline && new Timeline(runs, selection).element,
    summaryNotes(runs),
    hasPanes && runs.length > 1 && runTabs(runs, selection),
    hasPanes && html("div", { class: "panes" }, panes),
  ];
}
