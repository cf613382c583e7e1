// One instruction at a time: its times, its repeats, and what each repeat touches.
import { bankMap } from "./banks.js";
import { describeSplit } from "./causes.js";
import { button, fill, html, keyMap } from "./dom.js";
import { operandLanes } from "./lanes.js";
import { counted, grouped } from "./numbers.js";
import { splitOf } from "./spans.js";
import { addingTree } from "./tree.js";

function cyclesOfOp(run, index) {
  const { chipCore, pipe } = run.ops[index];
  const lane = run.lanes.find((found) => found.core === chipCore && found.pipe === pipe);
  const split = {};
  for (const span of lane?.spans.filter((found) => found.op === index) ?? []) {
    split[span.cause] = (split[span.cause] ?? 0) + splitOf(span)[span.cause];
  }
  return describeSplit(split);
}

function opFacts(run, index) {
  const op = run.ops[index];
  const times =
    op.completed !== undefined &&
    `dispatched at ${grouped(op.dispatched)}, starts at ${grouped(op.started)}, ` +
      `completes at ${grouped(op.completed)}${op.critical ? "; on the critical path" : ""}`;
  const facts = [
    ["Does", run.summaries[op.name]],
    ["Origin", op.inserted && "inserted by auto-sync"],
    ["Within", op.context],
    ["Mask", op.detail?.mask],
    ["Cycle", times],
    [`On ${op.pipe}`, cyclesOfOp(run, index)],
  ];
  const shown = facts.filter(([, value]) => value);
  return html(
    "dl",
    {},
    shown.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

function repeatView(repeat) {
  const fold = (title, content) =>
    html("details", { open: "" }, html("summary", {}, title), content);
  return [
    fold("Lanes and values", html("div", { class: "tables" }, repeat.operands.map(operandLanes))),
    repeat.banks && fold("Banks", bankMap(repeat.banks)),
    repeat.tree && fold("Adding tree", addingTree(repeat.tree)),
  ];
}

/** A button for each repeat that the page holds, above the view of the chosen one. */
function repeatPicker({ unit, count, repeats }) {
  const view = html("div", { class: "repeat" });
  const lanes = html("span", { class: "note" });
  const show = (chosen) => {
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", index === chosen));
    fill(lanes, repeats[chosen].lanes);
    fill(view, repeatView(repeats[chosen]));
  };
  const buttons = repeats.map((repeat, index) =>
    button(repeat.index, `${unit} ${repeat.index}`, () => show(index)),
  );
  const withGaps = buttons.map((each, index) => [
    index > 0 && repeats[index].index > repeats[index - 1].index + 1 && "…",
    each,
  ]);
  show(0);
  const title = html("strong", {}, counted(count, unit));
  return [html("div", { class: "repeats" }, title, count > 1 && withGaps, lanes), view];
}

function opView(run, index) {
  if (index === undefined) {
    return html("p", { class: "note" }, "Pick a bar or a line, or step to an instruction.");
  }
  const op = run.ops[index];
  const leftOut = "To keep the page small, it holds the lanes of other executions only.";
  return [
    html("pre", { class: "statement" }, op.text),
    opFacts(run, index),
    op.detail?.count === 0 && html("p", { class: "note" }, "No lane is active: it does nothing."),
    op.detail?.count > 0 && repeatPicker(op.detail),
    op.detailLeftOut && html("p", { class: "note" }, leftOut),
  ];
}

function stepControls(selection) {
  const sameLine = (op) => op.line === selection.line;
  const step = (direction, test) => () => {
    const op = selection.neighbour(direction, test);
    if (op !== undefined) selection.selectOp(selection.run, op);
  };
  const position = html("span", { class: "note", "aria-live": "polite" });
  const moves = [
    ["← Previous", "Previous instruction", -1],
    ["Next →", "Next instruction", 1],
    ["Next of this line", "Next execution of this line", 1, sameLine],
  ];
  const buttons = moves.map(([label, title, ...move]) => button(label, title, step(...move)));
  selection.watch(() => {
    moves.forEach(([, , ...move], index) =>
      buttons[index].setAttribute("aria-disabled", selection.neighbour(...move) === undefined),
    );
    const op = selection.run.ops[selection.op];
    const core = op && selection.run.cores > 1 ? ` of core ${op.core}` : "";
    fill(position, op && `instruction ${grouped(op.index + 1)}${core}`);
  });
  const keydown = keyMap({ ArrowLeft: step(-1), ArrowRight: step(1) });
  return html("div", { class: "controls", keydown }, buttons, position);
}

export function stepper(selection) {
  const view = html("div", { class: "instruction" });
  selection.watch(() => fill(view, opView(selection.run, selection.op)));
  const steps = selection.run.ops.length > 1 && stepControls(selection);
  return html("div", { class: "stepper" }, steps, view);
}
