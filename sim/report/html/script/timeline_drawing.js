// Draws timelines. A row is {run, lane, top, height}, or {run, heading, top, height}.
import { fittingLabel, labelWidth, paintOf, partsOf } from "./causes.js";
import { svg } from "./dom.js";
import { grouped, linearTicks } from "./numbers.js";
import { mergeThin, spanLabels, spansWithin, splitOf } from "./spans.js";

const LABELLED_HEIGHT = 16; // thinner rows have no room for text
const OUTLINED_WIDTH = 4;
const CRITICAL_HEIGHT = 3;
const THINNEST_WORK = 1.5; // so that a pipe that works at all is seen to
const MOST_ARROWS = 200;
const TICK_SPACING = 90;
const HEADING_SCALE = 1.25; // of its text, against a label's
export const AXIS_HEIGHT = 22;

function box(view, span, top, height) {
  const left = view.x(span.begin);
  const width = Math.max(view.x(span.end) - left, 1);
  const [x, y, w, h] = [left, top, width, height].map((pixels) => pixels.toFixed(1));
  return `M${x} ${y}h${w}v${h}H${x}Z`;
}

const pixelsOf = (view, span) => view.x(span.end) - view.x(span.begin);

/** One path for each cause. A summary stacks its causes, each as high as its share. */
function drawCauses(view, { top, height }, spans) {
  const paths = new Map();
  for (const span of spans) {
    let bottom = top + height;
    for (const [cause, cycles] of partsOf(splitOf(span))) {
      const share = (height * cycles) / (span.end - span.begin);
      const drawn = cause === "working" ? Math.max(share, THINNEST_WORK) : share;
      paths.set(cause, (paths.get(cause) ?? "") + box(view, span, bottom - drawn, drawn));
      bottom -= share;
    }
  }
  const workLast = [...paths].sort(([a], [b]) => (a === "working") - (b === "working"));
  return workLast.map(([cause, d]) => svg("path", { d, fill: paintOf(cause) }));
}

function drawLabels(view, { run, top, height }, spans) {
  if (height < LABELLED_HEIGHT) return [];
  return spans.map((span) => {
    const label = fittingLabel(spanLabels(run, span), pixelsOf(view, span));
    const middle = { x: (view.x(span.begin) + view.x(span.end)) / 2, y: top + height / 2 };
    return label && svg("text", { class: `label on-${span.cause}`, ...middle }, label);
  });
}

function drawLane(view, row, selection) {
  const { run, lane, top, height } = row;
  const visible = spansWithin(lane.spans, view.from, view.to).filter(
    (span) => span.begin < view.to,
  );
  const merged = mergeThin(visible, view.cyclesPerPixel);
  const wide = merged.filter((span) => span.cause && pixelsOf(view, span) >= OUTLINED_WIDTH);
  const lineOf = (span) => (span.cause ? run.ops[span.op].line : span.line);
  const isOfLine = (span) =>
    run === selection.run && selection.line !== undefined && lineOf(span) === selection.line;
  const outline = (name, spans, y = top, size = height) =>
    svg("path", { class: name, d: spans.map((span) => box(view, span, y, size)).join("") });
  const critical = lane.critical.filter(({ begin, end }) => end > view.from && begin < view.to);
  return svg(
    "g",
    { class: "lane", "data-pipe": lane.pipe },
    outline("idle", [{ begin: 0, end: run.cycles }]),
    drawCauses(view, row, merged),
    outline("edges", wide),
    outline("critical", critical, top + height + 1, Math.min(CRITICAL_HEIGHT, height / 4)),
    outline("of-line", merged.filter(isOfLine)),
    drawLabels(view, row, wide),
    row.name &&
      svg("text", { class: "lane-name", x: view.left - 6, y: top + height / 2 }, row.name),
  );
}

/** The instructions are left out where they do not fit, and the rest shrinks until it does. */
function drawHeading(view, { run, top, height }) {
  const room = view.left + view.width;
  const widthOf = (...texts) => HEADING_SCALE * labelWidth(texts.join("    "));
  const parts = [
    svg("tspan", { class: "name" }, run.label),
    svg("tspan", { dx: 10 }, run.standing),
    widthOf(run.label, run.standing, run.combination) <= room &&
      svg("tspan", { dx: 14, class: "combination" }, run.combination),
  ];
  const fit = Math.min(room / widthOf(run.label, run.standing), 1);
  const place = { x: 0, y: top + height - 7, style: `--fit: ${fit}` };
  return svg("text", { class: "run-heading", ...place }, parts);
}

function rowOfOp(rows, run, op) {
  return rows.find(
    (row) => row.run === run && row.lane?.core === op.chipCore && row.lane.pipe === op.pipe,
  );
}

/** From the cycle in which `source` completes to the one in which `target` lets its pipe go. */
function drawArrow(view, rows, run, [source, target], name) {
  const [from, to] = [source, target].map((op) => rowOfOp(rows, run, op));
  if (!from || !to || from === to) return null;
  const down = to.top > from.top;
  const [x1, y1] = [view.x(source.completed), from.top + from.height / 2];
  const [x2, y2] = [view.x(target.completed), down ? to.top : to.top + to.height];
  return [
    svg("circle", { class: name, cx: x1, cy: y1, r: 2 }),
    svg("path", { class: name, d: `M${x1} ${y1}L${x2} ${y2}` }),
  ];
}

const wasWaitedFor = ([set, wait]) => set.completed >= wait.completed;

/** Where the arrows would hide the lanes, only the selected operation keeps its own. */
function drawFlags(view, rows, run, selection) {
  const cores = new Set(rows.filter((row) => row.run === run).map((row) => row.lane?.core));
  const pairs = run.flags
    .map((pair) => pair.map((op) => run.ops[op]))
    .filter(([set, wait]) => cores.has(set.chipCore) && view.contains(wait.completed));
  const selected = run === selection.run ? run.ops[selection.op] : undefined;
  return pairs
    .filter((pair) => pairs.length <= MOST_ARROWS || pair.includes(selected))
    .map((pair) =>
      drawArrow(view, rows, run, pair, wasWaitedFor(pair) ? "arrow" : "arrow in-time"),
    );
}

function drawSelected(view, rows, { run, lane, span }) {
  const outline = (name, row, stretch) =>
    row &&
    stretch.end >= view.from &&
    stretch.begin <= view.to &&
    svg("path", { class: name, d: box(view, stretch, row.top - 1, row.height + 2) });
  const awaited = run.ops[span?.awaited];
  const inFlight = awaited && { begin: awaited.started, end: awaited.completed };
  const row = span && rows.find((candidate) => candidate.lane === lane);
  return [
    awaited && outline("awaited", rowOfOp(rows, run, awaited), inFlight),
    outline("selected", row, span),
  ];
}

const ticksOf = (view) => linearTicks(view.from, view.to, view.width / TICK_SPACING);

export function drawAxis(view) {
  const y = AXIS_HEIGHT - 7;
  return [
    svg("text", { class: "tick unit", x: 0, y }, "cycle"),
    ticksOf(view).map((tick) => svg("text", { class: "tick", x: view.x(tick), y }, grouped(tick))),
  ];
}

export function drawRows(view, rows, height, selection) {
  const grid = ticksOf(view).map((tick) => `M${view.x(tick)} 0V${height}`);
  const runs = [...new Set(rows.map((row) => row.run))];
  return [
    svg("path", { class: "grid", d: grid.join("") }),
    rows.map((row) => (row.lane ? drawLane(view, row, selection) : drawHeading(view, row))),
    runs.map((run) => drawFlags(view, rows, run, selection)),
    drawSelected(view, rows, selection),
  ];
}
