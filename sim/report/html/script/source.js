// The program's lines, each with its cycles and its findings.
import { cyclesIn, splitBar } from "./causes.js";
import { classes, fill, html, keyMap, onWidth, scrollWithin } from "./dom.js";
import { clamp, grouped } from "./numbers.js";

/** A fix quotes code in backticks. */
const withCode = (text) =>
  text.split(/`([^`]*)`/).map((part, at) => (at % 2 === 1 ? html("code", {}, part) : part));

/** A finding as in the `diagnostics` of vusim's JSON. */
export function findingNote({ severity, code, message, fix }) {
  const title = html("strong", {}, `${severity} [${code}] `);
  return html(
    "p",
    { class: `finding ${severity}` },
    title,
    message,
    fix && html("span", { class: "reason" }, "Fix: ", withCode(fix)),
  );
}

function sourceRow(run, line, scale, click) {
  const cycles = cyclesIn(line.cycles);
  // A kernel's line may run without issuing an instruction.
  const skipped = line.count === 0 && !run.isKernel && !run.stopped;
  return html(
    "div",
    {
      class: classes("line", line.count === 0 && "no-instructions", skipped && "not-run"),
      role: "option",
      "aria-selected": "false",
      "data-line": line.line,
      click,
    },
    html("span", { class: "line-number" }, line.line),
    html(
      "code",
      {},
      line.text,
      line === run.lines[run.verdictLine] && html("mark", { title: run.verdict }, "most"),
    ),
    line.count > 0 && [
      html("span", { class: "number count" }, line.count > 1 && `${grouped(line.count)}×`),
      html("span", { class: "number" }, cycles > 0 && grouped(cycles)),
      html("span", {}, cycles > 0 && splitBar(line.cycles, scale)),
    ],
    line.findings.map(findingNote),
  );
}

export function sourceListing(selection) {
  let run = null;
  let rows = [];
  let marked = null;
  const move = (direction) => {
    const line = (selection.line ?? -1) + direction;
    if (rows.length > 0) selection.selectLine(clamp(line, 0, rows.length - 1));
  };
  const keydown = keyMap({ ArrowUp: () => move(-1), ArrowDown: () => move(1) });
  const attributes = { class: "lines", role: "listbox", "aria-label": "Source lines", tabindex: 0 };
  const list = html("div", { ...attributes, keydown });

  const showRun = () => {
    const scale = Math.max(1, ...run.lines.map((line) => cyclesIn(line.cycles)));
    rows = run.lines.map((line, index) =>
      sourceRow(run, line, scale, () => selection.selectLine(index)),
    );
    const fileHeading = (line) =>
      line.file &&
      html(
        "div",
        { class: "file" },
        html("span", {}, line.file),
        !run.stopped &&
          html("span", {}, run.cores > 1 ? `cycles on core ${run.lastCore}, the last` : "cycles"),
      );
    fill(
      list,
      run.lines.map((line, index) => [fileHeading(line), rows[index]]),
    );
  };

  const reveal = (row) =>
    row &&
    list.clientWidth > 0 &&
    scrollWithin(
      list,
      row.offsetTop - list.firstChild.offsetHeight,
      row.offsetTop + row.offsetHeight,
    );
  onWidth(list, () =>
    reveal(list.querySelector(".line:has(.error)") ?? rows[run.verdictLine] ?? marked),
  );
  selection.watch(() => {
    if (run !== selection.run) {
      ({ run } = selection);
      showRun();
    }
    marked?.setAttribute("aria-selected", "false");
    marked = rows[selection.line];
    marked?.setAttribute("aria-selected", "true");
    reveal(marked);
  });
  return html("div", { class: "source" }, list);
}
