// The zoomable timeline of one run, or of several on one scale.
import { causeLegend, legendEntry } from "./causes.js";
import { button, fill, html, keyMap, onWidth, scrollWithin, svg } from "./dom.js";
import { describeSpan, nearestSpan, splitOf } from "./spans.js";
import { TimeWindow } from "./time_window.js";
import { AXIS_HEIGHT, drawAxis, drawRows } from "./timeline_drawing.js";

const ALL_CORES = "all";
const MOST_FULL_SIZE_CORES = 4;
const FULL_ROW = { height: 26, gap: 7 };
const THIN_ROW = { height: 7, gap: 3 };
const SCALAR_ROW_HEIGHT = 16;
const HEADING_HEIGHT = 28;
const CORE_GAP = 6;
const MARGIN = { left: 48, leftWithCores: 92, right: 24 };
const ZOOM_STEP = 2;
const WHEEL_PIXELS_PER_STEP = 200;
const CLICK_SLACK = 5; // pixels
const TIMELINE_HELP =
  "Click a bar for its line and its reason. Drag to pan; double-click or Ctrl + wheel to zoom. " +
  "Keys: arrows select, + − 0 zoom.";

function layOutRows(runs, core) {
  const rows = [];
  let top = 2;
  const add = (row, gap) => {
    rows.push({ ...row, top });
    top += row.height + gap;
  };
  for (const run of runs) {
    if (runs.length > 1) add({ run, height: HEADING_HEIGHT }, 0);
    const everyCore = core === ALL_CORES && run.cores > 1;
    const lanes = run.lanes.filter((lane) => core === ALL_CORES || lane.core === core % run.cores);
    const thin = everyCore && run.cores > MOST_FULL_SIZE_CORES;
    const { height, gap } = thin ? THIN_ROW : FULL_ROW;
    lanes.forEach((lane, index) => {
      const first = lanes[index - 1]?.core !== lane.core;
      if (first && index > 0) top += CORE_GAP;
      const words = [everyCore && first && `core ${lane.core}`, !thin && lane.pipe];
      const size = lane.pipe === "S" ? Math.min(height, SCALAR_ROW_HEIGHT) : height;
      add({ run, lane, name: words.filter(Boolean).join(" "), height: size }, gap);
    });
  }
  return { rows, height: top };
}

function timelineLegend(runs) {
  const spans = runs.flatMap((run) => run.lanes.flatMap((lane) => lane.spans));
  const causes = new Set(["idle", ...spans.flatMap((span) => Object.keys(splitOf(span)))]);
  const critical = svg("path", { class: "critical", d: "M0 6h22v3H0Z" });
  const arrow = (name) => svg("path", { class: name, d: "M0 7H20" });
  const onPath = new Set(
    runs[0].lanes.filter((lane) => lane.critical.length > 0).map((lane) => lane.core),
  );
  const where = runs[0].cores > 1 && onPath.size === 1 ? ` (core ${[...onPath]})` : "";
  return causeLegend(causes, [
    legendEntry(
      critical,
      `critical path${where}`,
      "the chain of instructions that decides the total",
    ),
    runs.some((run) => run.flags.length > 0) && [
      legendEntry(arrow("arrow"), "flag waited for", "from a SetFlag to its WaitFlag"),
      legendEntry(arrow("arrow in-time"), "flag set in time"),
    ],
  ]);
}

export class Timeline {
  #runs;
  #selection;
  #view;
  #core;
  #layout;
  #width = 0;
  #drag = null;
  #axis = svg("svg", { class: "axis", height: AXIS_HEIGHT, "aria-hidden": "true" });
  #picture = svg("svg", { class: "lanes" });
  #status = html("p", { class: "status", "aria-live": "polite" });
  #scroller;
  #coreMenu;

  constructor(runs, selection) {
    this.#runs = runs;
    this.#selection = selection;
    this.#view = new TimeWindow(Math.max(...runs.map((run) => run.cycles)));
    const cores = Math.max(...runs.map((run) => run.cores));
    this.#coreMenu = cores > 1 ? this.#makeCoreMenu(cores) : null;
    if (cores * runs.length <= MOST_FULL_SIZE_CORES) selection.selectCore(undefined);
    this.#scroller = this.#makeScroller();
    const toolbar = html("div", { class: "toolbar" }, timelineLegend(runs), this.#makeControls());
    this.element = html("div", { class: "timeline" }, toolbar, this.#axis, this.#scroller);
    this.element.append(this.#status);
    onWidth(this.#scroller, (width) => {
      this.#width = width;
      this.#draw();
    });
    selection.watch(() => this.#follow());
  }

  #makeCoreMenu(cores) {
    const options = Array.from({ length: cores }, (_, core) =>
      html(
        "option",
        { value: core },
        `core ${core}`,
        core === this.#runs[0].lastCore && ", the last",
      ),
    );
    const change = ({ target }) =>
      this.#selection.selectCore(target.value === ALL_CORES ? undefined : Number(target.value));
    const all = html("option", { value: ALL_CORES }, `all ${cores} cores`);
    return html("select", { "aria-label": "Cores shown", change }, all, options);
  }

  #makeControls() {
    return html(
      "div",
      { class: "controls" },
      this.#coreMenu,
      button("+", "Zoom in", () => this.#zoom(ZOOM_STEP)),
      button("−", "Zoom out", () => this.#zoom(1 / ZOOM_STEP)),
      button("Fit", "Fit the whole run", () => this.#zoom(0)),
    );
  }

  #makeScroller() {
    const keydown = keyMap({
      ArrowLeft: () => this.#moveAlong(-1),
      ArrowRight: () => this.#moveAlong(1),
      ArrowUp: () => this.#moveAcross(-1),
      ArrowDown: () => this.#moveAcross(1),
      "Shift+ArrowLeft": () => this.#pan(-this.#view.length / 4),
      "Shift+ArrowRight": () => this.#pan(this.#view.length / 4),
      "+": () => this.#zoom(ZOOM_STEP),
      "=": () => this.#zoom(ZOOM_STEP),
      "-": () => this.#zoom(1 / ZOOM_STEP),
      0: () => this.#zoom(0),
    });
    const listeners = {
      keydown,
      pointerdown: (event) => (this.#drag = { x: event.clientX, moved: false }),
      pointermove: (event) => this.#pointerMoved(event),
      pointerleave: () => this.#describe(this.#selection),
      click: (event) => this.#clicked(event),
      dblclick: (event) => this.#zoom(ZOOM_STEP, this.#locate(event).cycle),
      wheel: (event) => this.#wheeled(event),
    };
    const label = `Timeline. ${TIMELINE_HELP}`;
    const attributes = { class: "scroller", tabindex: 0, role: "application", "aria-label": label };
    return html("div", { ...attributes, ...listeners }, this.#picture);
  }

  #showCore(core) {
    this.#core = core;
    this.#layout = layOutRows(this.#runs, core);
    if (this.#coreMenu) this.#coreMenu.value = core;
  }

  #draw() {
    if (this.#width === 0) return;
    const view = this.#view;
    view.left = this.#core === ALL_CORES && this.#coreMenu ? MARGIN.leftWithCores : MARGIN.left;
    view.width = Math.max(this.#width - view.left - MARGIN.right, 1);
    const { rows, height } = this.#layout;
    this.#picture.setAttribute("height", height);
    fill(this.#axis, drawAxis(view));
    fill(this.#picture, drawRows(view, rows, height, this.#selection));
  }

  #follow() {
    const { lane, span, core = ALL_CORES } = this.#selection;
    if (core !== this.#core) this.#showCore(core);
    if (span) {
      const row = this.#rowOf(lane);
      this.#view.reveal(span);
      scrollWithin(this.#scroller, row.top, row.top + row.height);
    }
    this.#describe(this.#selection);
    this.#draw();
  }

  #rowOf(lane) {
    return lane && this.#layout.rows.find((row) => row.lane === lane);
  }

  #describe({ run, lane, span }) {
    this.#status.textContent = span ? describeSpan(run, lane, span) : TIMELINE_HELP;
  }

  #zoom(factor, pivot) {
    const view = this.#view;
    const selected = this.#selection.span?.begin;
    view.zoom(factor, pivot ?? (view.contains(selected) ? selected : view.from + view.length / 2));
    this.#draw();
  }

  #pan(cycles) {
    this.#view.pan(cycles);
    this.#draw();
  }

  #moveAlong(direction) {
    const { run, lane, span } = this.#selection;
    if (!span) return this.#moveAcross(1);
    const next = lane.spans[lane.spans.indexOf(span) + direction];
    if (next) this.#selection.selectSpan(run, lane, next);
  }

  #moveAcross(direction) {
    const { lane, span } = this.#selection;
    const rows = this.#layout.rows.filter((row) => row.lane);
    const next = rows[rows.findIndex((row) => row.lane === lane) + direction];
    if (!next) return;
    const cycle = span ? (span.begin + span.end) / 2 : this.#view.from;
    this.#selection.selectSpan(next.run, next.lane, nearestSpan(next.lane.spans, cycle));
  }

  /** The cycle under the pointer, and the run, lane and span there if any. */
  #locate(event) {
    const origin = this.#picture.getBoundingClientRect();
    const y = event.clientY - origin.top;
    const cycle = this.#view.cycleAt(event.clientX - origin.left);
    const row = this.#layout.rows.findLast((candidate) => candidate.top <= y);
    if (!row?.lane) return { cycle };
    const span = nearestSpan(row.lane.spans, cycle);
    const distance = Math.max(span.begin - cycle, cycle - span.end) / this.#view.cyclesPerPixel;
    return distance <= CLICK_SLACK ? { cycle, run: row.run, lane: row.lane, span } : { cycle };
  }

  #pointerMoved(event) {
    const drag = this.#drag;
    if (!drag || event.buttons === 0) {
      const hit = this.#locate(event);
      return this.#describe(hit.span ? hit : this.#selection);
    }
    if (!drag.moved && Math.abs(event.clientX - drag.x) < CLICK_SLACK) return;
    this.#scroller.setPointerCapture(event.pointerId);
    this.#pan((drag.x - event.clientX) * this.#view.cyclesPerPixel);
    this.#drag = { x: event.clientX, moved: true };
  }

  #clicked(event) {
    const { run, lane, span } = this.#locate(event);
    if (span && !this.#drag?.moved) this.#selection.selectSpan(run, lane, span);
    this.#drag = null;
  }

  #wheeled(event) {
    if (event.ctrlKey || event.metaKey) {
      const factor = ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_PER_STEP);
      this.#zoom(factor, this.#locate(event).cycle);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#pan(event.deltaX * this.#view.cyclesPerPixel);
    } else {
      return;
    }
    event.preventDefault();
  }
}
