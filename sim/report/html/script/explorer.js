// One or more runs: their timelines, and the source and instructions of the one last picked.
import { fill, html } from "./dom.js";
import { Selection } from "./selection.js";
import { sourceListing } from "./source.js";
import { stepper } from "./stepper.js";
import { Timeline } from "./timeline.js";

/**
 * On the core shown, the first instruction of the line that the verdict names or, where that has
 * no lanes to show, the first that has any.
 */
function selectStart(selection, run) {
  const core = selection.core === undefined ? run.lastCore : selection.core % run.cores;
  const hasLanes = (op) => op.detail?.repeats[0]?.banks;
  const tests = [(op) => op.line === run.verdictLine && hasLanes(op), hasLanes, () => true];
  const found = tests.map((test) => run.ops.findIndex((op) => op.chipCore === core && test(op)));
  if (run.ops.length > 0) selection.selectOp(run, found.find((op) => op >= 0) ?? 0);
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

export function explorer({ runs, parts }, startLine) {
  const selection = new Selection(runs[0]);
  if (parts.stepper) {
    selectStart(selection, runs[0]);
    const start = runs[0].lines?.findIndex(({ line, count }) => line === startLine && count > 0);
    if (start >= 0) selection.selectLine(start);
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
