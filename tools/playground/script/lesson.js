// Turns a lesson's listings (tools/learn/listing.h) into workbenches, and grades its exercise.
import { fill, html } from "../../../sim/report/html/script/dom.js";
import { grouped } from "../../../sim/report/html/script/numbers.js";
import { Simulator } from "./simulator.js";
import { Workbench } from "./workbench.js";

const wordsOf = (text) => text.split(" ").filter(Boolean);

/** As `vusim grade`, on a thread of its own, since many shapes take longer than a keystroke. */
function grading(exercise, { shapes, budget }) {
  const grader = new Simulator();
  const extra = html("p", { class: "callout grade", role: "status" }, "Grading…");
  const onRun = async (submission) => {
    extra.ariaBusy = "true";
    const files = { "exercise.vasm": exercise, "submission.vasm": submission };
    const args = [...Object.keys(files), wordsOf(shapes), Number(budget)];
    const mark = await grader.ask(extra, { call: "mark", files, args });
    if (!mark) return;
    const detail = mark.ok
      ? `${grouped(mark.cycles)} cycles, of the ${grouped(Number(budget))} allowed.`
      : (mark.failure ?? mark.reason);
    fill(extra, html("strong", {}, mark.ok ? "Passed: " : "Not yet: "), detail);
    extra.classList.toggle("caution", !mark.ok);
    extra.ariaBusy = "false";
  };
  return { extra, onRun };
}

/** @param {{simulator: Simulator, language: import("@codemirror/state").Extension}} tools */
export function startLesson(tools) {
  for (const listing of document.querySelectorAll("[data-program]")) {
    const { program, options, budget } = listing.dataset;
    const text = listing.querySelector("pre").textContent;
    // A puzzle and its answer list the same program, and each keeps edits of its own.
    const part = listing.closest(".answer") ? "answer" : "question";
    const workbench = new Workbench({
      ...tools,
      ...(budget && grading(text, listing.dataset)),
      original: { programs: [text], options: wordsOf(options) },
      key: `${location.pathname} ${part} ${program} ${options}`,
      fileName: program.split("/").at(-1),
    });
    fill(listing, workbench.element);
    if (budget) listing.closest("details").open = true;
    // The others wait to be asked, as a run would answer the lesson's question.
    if (budget || workbench.isEdited) workbench.run();
  }
}
