// What a pipe's cycles go to. Each cause has a pattern and a name as well as a colour.
import { html, svg } from "./dom.js";
import { grouped, total } from "./numbers.js";

const TILE = 8;

/** By the names that the JSON uses, in the order in which they stack. */
export const CAUSES = {
  working: { meaning: "the pipe is doing an instruction's work", strokes: "" },
  cpp: {
    meaning: "the scalar unit runs a kernel's own C++, set-up and queues",
    strokes: "M0 0H4V4H0Z",
  },
  "bank-conflict": {
    meaning: "blocks that are needed together lie in one bank group or bank",
    strokes: "M0 0L8 8M8 0L0 8",
  },
  barrier: {
    meaning: "a barrier holds the pipe until earlier results are written",
    strokes: "M0 8L8 0M-2 2L2 -2M6 10L10 6",
  },
  flag: {
    meaning: "a WaitFlag holds the pipe until another pipe sets the flag",
    strokes: "M0 0L8 8M-2 6L2 10M6 -2L10 2",
  },
  memory: { meaning: "a transfer waits for global memory", strokes: "M0 4H8" },
  mask: { meaning: "a new mask has not yet taken effect", strokes: "M2 0V8M6 0V8" },
  sync: { meaning: "the core waits for the others at a SyncAll", strokes: "M0 4H8M4 0V8" },
  issue: {
    meaning: "the next instruction is on its way, or may not start yet",
    strokes: "M1 2H3M5 6H7",
  },
  drain: {
    meaning: "nothing is left to start, but a result is still on its way",
    strokes: "M0 6L4 2L8 6",
  },
  idle: { meaning: "the pipe has nothing to do", strokes: "" },
};

export const paintOf = (cause) => `url(#cause-${cause})`;

/** The [cause, cycles] pairs of a split, in stacking order. */
export function partsOf(split) {
  return Object.keys(CAUSES)
    .filter((cause) => split[cause] > 0)
    .map((cause) => [cause, split[cause]]);
}

export const cyclesIn = (split) => total(Object.values(split));

export function describeSplit(split) {
  return partsOf(split)
    .map(([cause, cycles]) => `${cause} ${grouped(cycles)}`)
    .join(", ");
}

/** The patterns that every figure of the page paints with. */
export function causePatterns() {
  const tile = { width: TILE, height: TILE };
  const patterns = Object.entries(CAUSES).map(([cause, { strokes }]) =>
    svg(
      "pattern",
      { id: `cause-${cause}`, class: `cause-${cause}`, patternUnits: "userSpaceOnUse", ...tile },
      svg("rect", tile),
      strokes && svg("path", { d: strokes }),
    ),
  );
  const arrowhead = svg(
    "marker",
    { id: "arrowhead", refX: 5, refY: 2.5, markerWidth: 5, markerHeight: 5, orient: "auto" },
    svg("path", { d: "M0 0L5 2.5L0 5Z" }),
  );

  return svg("svg", { class: "patterns", "aria-hidden": "true" }, patterns, arrowhead);
}

export function legendEntry(shape, label, title) {
  return html("li", { title }, svg("svg", { "aria-hidden": "true" }, shape), label);
}

function swatchOf(cause) {
  return svg("rect", { class: "part", fill: paintOf(cause), width: "100%", height: "100%" });
}

const inOrder = (causes) => Object.keys(CAUSES).filter((cause) => causes.has(cause));

export function causeLegend(causes, moreEntries) {
  const entry = (cause) => legendEntry(swatchOf(cause), cause, CAUSES[cause].meaning);
  return html("ul", { class: "legend" }, inOrder(causes).map(entry), moreEntries);
}

/** A legend that spells out what each cause means. */
export function causeGlossary(causes) {
  const entry = (cause) =>
    legendEntry(
      swatchOf(cause),
      html("span", {}, html("strong", {}, cause), ` ${CAUSES[cause].meaning}`),
    );
  return html("ul", { class: "legend glossary" }, inOrder(causes).map(entry));
}

/** A stacked bar that fills its box when the split adds up to `scale`. */
export function splitBar(split, scale, labelsFor = () => null) {
  const percent = (cycles) => `${(100 * cycles) / scale}%`;
  let start = 0;
  const parts = partsOf(split).map(([cause, cycles]) => {
    const box = { x: percent(start), width: percent(cycles), height: "100%" };
    const middle = { x: percent(start + cycles / 2), y: "50%" };
    const label = labelsFor(cause, cycles);
    start += cycles;
    return [
      svg("rect", { class: "part", fill: paintOf(cause), ...box }),
      label && svg("text", { class: `label on-${cause}`, ...middle }, label),
    ];
  });
  const description = describeSplit(split);
  const attributes = { class: "split", role: "img", "aria-label": description };
  return svg("svg", attributes, svg("title", {}, description), parts);
}

const LABEL_PADDING = 3;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px system-ui, sans-serif"; // as .label in charts.css

export const labelWidth = (label) => ruler.measureText(label).width;

/** The first of the labels that fits in `width` pixels. */
export function fittingLabel(labels, width) {
  return labels.find((label) => labelWidth(label) + LABEL_PADDING <= width);
}
