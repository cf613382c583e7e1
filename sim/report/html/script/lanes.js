// One repeat of an operand: a row for each block, a cell for each lane.
import { classes, html } from "./dom.js";
import { hex } from "./numbers.js";

const SHOWN_DIGITS = 4;

/** A value, short enough for a cell. Values arrive as text, with every digit that they have. */
export function brief(value) {
  const number = Number(value);
  if (value.length <= SHOWN_DIGITS + 2 || !Number.isFinite(number)) return value;
  const size = Math.abs(number);
  if (size >= 1e6 || size < 1e-3) return number.toExponential(1).replace("e+", "e");
  if (size >= 10 ** SHOWN_DIGITS) return number.toFixed(0);
  return size < 1 ? number.toFixed(SHOWN_DIGITS - 1) : number.toPrecision(SHOWN_DIGITS);
}

function laneCell(operand, values, lane) {
  if (operand.active[lane] !== "1") {
    return html("td", { class: "off", title: `lane ${lane} is off` }, "·");
  }
  const value = values?.[lane] ?? "";
  const changed = values === operand.after && value !== operand.before?.[lane];
  const title = `lane ${lane}${value && `: ${value}`}`;
  return html("td", { class: classes("on", changed && "changed"), title }, brief(value) || "●");
}

function laneTable(operand, values, moment) {
  const { perBlock, active } = operand;
  const rows = operand.rows.map((address, row) => {
    const first = row * perBlock;
    const length = Math.min(perBlock, active.length - first);
    const cells = Array.from({ length }, (_, lane) => laneCell(operand, values, first + lane));
    return html("tr", {}, html("th", { scope: "row" }, hex(address)), cells);
  });
  const caption = [html("strong", {}, operand.role), ` ${operand.name}, ${operand.type}`, moment];
  return html("table", { class: "lane-table" }, html("caption", {}, caption), rows);
}

export function operandLanes(operand) {
  if (!operand.after) return laneTable(operand, operand.before, "");
  return html(
    "div",
    { class: "tables" },
    laneTable(operand, operand.before, ", before"),
    laneTable(operand, operand.after, ", after"),
  );
}
