// A lane's spans. An exact span has a `cause` and an `op`; a summary of many has `cycles` by cause.
import { CAUSES, describeSplit } from "./causes.js";
import { counted, grouped } from "./numbers.js";

const THINNEST_SPAN = 2; // pixels
const MERGED_WIDTH = 4;

export const splitOf = (span) => span.cycles ?? { [span.cause]: span.end - span.begin };

/** The index of the first span that ends after `cycle`. */
export function spanIndexAt(spans, cycle) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > cycle) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function nearestSpan(spans, cycle) {
  const index = spanIndexAt(spans, cycle);
  const [before, after] = [spans[index - 1], spans[index]];
  if (!before || !after) return before ?? after;
  return after.begin - cycle <= cycle - before.end ? after : before;
}

export function spansWithin(spans, from, to) {
  return spans.slice(spanIndexAt(spans, from), spanIndexAt(spans, to) + 1);
}

/** Merges neighbours that are too thin to see into summaries. */
export function mergeThin(spans, cyclesPerPixel) {
  const isThin = (span) => span.end - span.begin < THINNEST_SPAN * cyclesPerPixel;
  const merged = [];
  let open = null;
  for (const span of spans) {
    if (!isThin(span)) {
      merged.push(span);
      open = null;
      continue;
    }
    if (!open || span.begin - open.begin >= MERGED_WIDTH * cyclesPerPixel) {
      open = { begin: span.begin, cycles: {} };
      merged.push(open);
    }
    open.end = span.end;
    for (const [cause, cycles] of Object.entries(splitOf(span))) {
      open.cycles[cause] = (open.cycles[cause] ?? 0) + cycles;
    }
  }
  return merged;
}

/** "BlockReduceSum (line 12)" */
export function opAtLine(run, op) {
  const { name, line, inserted } = run.ops[op];
  if (line === undefined) return name;
  return `${name} (${inserted ? "inserted before " : ""}line ${run.lines[line].line})`;
}

/** What to write on a span, longest first. */
export function spanLabels(run, span) {
  const length = grouped(span.end - span.begin);
  if (span.cause === "working") {
    const { name } = run.ops[span.op];
    const firstWord = name.match(/^.[a-z]*/)[0];
    return [`${name} ${length}`, name, `${firstWord} ${length}`, firstWord, firstWord[0]];
  }
  const labels = [`${span.cause} ${length}`, span.cause, length];
  if (span.awaited === undefined) return labels;
  const { name, pipe } = run.ops[span.awaited];
  return [`${labels[0]}: waits for ${span.cause === "flag" ? pipe : name}`, ...labels];
}

export function describeSpan(run, lane, span) {
  const core = run.cores > 1 ? `Core ${lane.core}, ` : "";
  const when = `${core}${lane.pipe}, cycles ${grouped(span.begin)} to ${grouped(span.end)}`;
  if (span.cycles) {
    const mostly = span.line === undefined ? "" : ` Mostly line ${run.lines[span.line].line}.`;
    return `${when}, summarised: ${describeSplit(span.cycles)}.${mostly}`;
  }
  const length = counted(span.end - span.begin, "cycle");
  const op = opAtLine(run, span.op);
  if (span.cause === "working") return `${when}: ${op} works for ${length}.`;
  if (span.cause === "cpp") return `${when}: ${length} of C++ lead up to ${op}.`;
  const stall = `${when}: ${op} stalls for ${length}. ${span.cause}: ${CAUSES[span.cause].meaning}.`;
  if (span.awaited === undefined) return stall;
  const awaited = run.ops[span.awaited];
  const where = awaited.core === run.ops[span.op].core ? awaited.pipe : `core ${awaited.core}`;
  return `${stall} It waits for ${opAtLine(run, span.awaited)} on ${where}.`;
}
