// One instruction at a time: its times, its repeats, and what each repeat touches.
import { bankMap } from "./banks.js";
import { describeSplit } from "./causes.js";
import { button, fill, html, keyMap } from "./dom.js";
import { operandLanes } from "./lanes.js";
import { counted, grouped } from "./numbers.js";

import { addingTree } from "./tree.js";

function splitOfOp(run, index) {
  const { chipCore, pipe } = run.ops[index];
  const lane = run.lanes.find((found) => found.core === chipCore && found.pipe === pipe);
  const split = {};
  const isOwn = (span) => span.op === index && span.cause !== "cpp";
  for (const { cause, begin, end } of lane?.spans.filter(isOwn) ?? []) {
    split[cause] = (split[cause] ?? 0) + end - begin;
  }
  return split;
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
    [`On ${op.pipe}`, describeSplit(splitOfOp(run, index))],
  ];
  const shown = facts.filter(([, value]) => value);
  return html(
    "dl",
    {},
    shown.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

const smallPrint = (text) => html("p", { class: "note" }, text);
const section = (title, ...content) =>
  html("details", { open: "" }, html("summary", {}, title), content);

function repeatValues({ operands, tree }) {
  const unrecorded = operands.some((operand) => !operand.before);
  return [
    section(
      "Lanes and values, a block to a row",
      unrecorded && smallPrint("● is an active lane whose value was not recorded this far in."),
      html("div", { class: "tables" }, operands.map(operandLanes)),
    ),
    tree && section("Adding tree", addingTree(tree)),
  ];
}

/** A button for each repeat that the page holds. The chosen one's lanes go into `valuesPane`. */
function repeatPicker({ unit, count, repeats }, stallsOnBanks, valuesPane) {
  const lanes = html("span", { class: "note" });
  const banks = html("div");
  const show = (chosen) => {
    const repeat = repeats[chosen];
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", index === chosen));
    fill(lanes, repeat.lanes);
    fill(banks, repeat.banks && section("Banks", bankMap(repeat.banks, stallsOnBanks)));
    fill(valuesPane, repeatValues(repeat));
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
  const move = (direction) => () => {
    const next = buttons.indexOf(document.activeElement) + direction;
    buttons[next]?.focus();
    buttons[next]?.click();
  };
  const keydown = keyMap({ ArrowLeft: move(-1), ArrowRight: move(1) });
  return [html("div", { class: "repeats", keydown }, title, count > 1 && withGaps, lanes), banks];
}

function opView(run, index, valuesPane) {
  fill(valuesPane);
  if (index === undefined) return smallPrint("Pick a bar or a line, or step to an instruction.");
  const { text, detail, detailLeftOut } = run.ops[index];
  return [
    html("pre", { class: "statement" }, text),
    opFacts(run, index),
    detail?.count === 0 && smallPrint("No lane is active, so it does nothing."),
    detail?.count > 0 && repeatPicker(detail, "bank-conflict" in splitOfOp(run, index), valuesPane),
    detailLeftOut && smallPrint("To stay small, the page leaves out this execution's lanes."),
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

/** Two panes: the instruction, and below it its lanes, which need the page's whole width. */
export function stepper(selection) {
  const view = html("div", { class: "instruction" });
  const valuesPane = html("div", { class: "values" });
  selection.watch(() => fill(view, opView(selection.run, selection.op, valuesPane)));
  const steps = selection.run.ops.length > 1 && stepControls(selection);
  return [html("div", { class: "stepper" }, steps, view), valuesPane];
}
