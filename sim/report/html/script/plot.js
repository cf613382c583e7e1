// Series of points against two axes: a sweep with its crossovers, or a scatter about the diagonal.
import { legendEntry } from "./causes.js";
import { button, fill, html, keyMap, onWidth, svg } from "./dom.js";
import { clamp, grouped, linearTicks, powerTicks } from "./numbers.js";
import { PlotView } from "./plot_view.js";

const plotHeight = (plot) => (plot.scatter ? 540 : 360);
const PLOT_MARGIN = { left: 84, right: 24, top: 30, bottom: 44 };
const PLOT_TICK_SPACING = { x: 80, y: 50 };
const MARKER_SPACING = 36; // along a line
const MARK_LABEL_SPACING = 56;
const DRAG_SLACK = 8; // pixels
const COLOUR_COUNT = 6;
const DASHES = ["", "7 4", "2 3", "10 3 2 3", "4 6"];
const MARKERS = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
  "m-3.5 -3.5h7v7h-7z",
  "m0 -5l4.5 8h-9z",
  "m0 -5l5 5l-5 5l-5 -5z",
  "m0 5l4.5 -8h-9z",
  "m-1.5 -5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
  "m-5 -2h10v4h-10z",
];

/** Maps values to the pixels from `start` to `end`. */
function makeScale(values, { logarithmic, fromZero, base }, [start, end], spacing) {
  const smallest = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const low = fromZero && !logarithmic ? Math.min(smallest, 0) : smallest;
  const warp = logarithmic ? Math.log : (value) => value;
  const extent = warp(high) - warp(low) || 1;
  const count = Math.abs(end - start) / spacing;
  return {
    low,
    high,
    at: (value) => start + ((warp(value) - warp(low)) / extent) * (end - start),
    ticks: logarithmic ? powerTicks(low, high, count, base) : linearTicks(low, high, count),
  };
}

function seriesShapes(index, line, markerPlaces) {
  const marker = MARKERS[index % MARKERS.length];
  return svg(
    "g",
    { class: `series colour-${index % COLOUR_COUNT}` },
    line &&
      svg("path", { class: "curve", d: line, "stroke-dasharray": DASHES[index % DASHES.length] }),
    svg("path", {
      class: index < MARKERS.length ? "markers" : "markers hollow",
      d: markerPlaces.map((place) => `M${place}${marker}`).join(""),
    }),
  );
}

function drawSeries(plot, { x, y }) {
  return plot.series.map(({ points }, index) => {
    const places = points.map((point) => `${x.at(point.x).toFixed(1)} ${y.at(point.y).toFixed(1)}`);
    if (plot.scatter) return seriesShapes(index, null, places);
    const line = places.map((place, at) => (at === 0 || points[at].afterGap ? "M" : "L") + place);
    const length = points.length > 0 ? x.at(points.at(-1).x) - x.at(points[0].x) : 0;
    const every = Math.ceil(places.length / (1 + length / MARKER_SPACING));
    return seriesShapes(
      index,
      line.join(""),
      places.filter((_, at) => at % every === 0),
    );
  });
}

function drawPlotAxes(plot, { x, y }, width) {
  const { left, right, top, bottom } = PLOT_MARGIN;
  const floor = plotHeight(plot) - bottom;
  const grid = [
    ...x.ticks.map((tick) => `M${x.at(tick)} ${top}V${floor}`),
    ...y.ticks.map((tick) => `M${left} ${y.at(tick)}H${width - right}`),
  ];
  const label = (name, at, text) => svg("text", { class: `tick ${name}`, ...at }, text);
  const title = (text, logarithmic) => (logarithmic ? `${text} (logarithmic)` : text);
  const diagonal = `M${x.at(x.low)} ${y.at(x.low)}L${x.at(x.high)} ${y.at(x.high)}`;
  return [
    svg("path", { class: "grid", d: grid.join("") }),
    plot.scatter && svg("path", { class: "mark", d: diagonal }),
    x.ticks.map((tick) => label("", { x: x.at(tick), y: floor + 18 }, grouped(tick))),
    y.ticks.map((tick) => label("left", { x: left - 8, y: y.at(tick) }, grouped(tick))),
    label("", { x: (left + width) / 2, y: plotHeight(plot) - 6 }, title(plot.xLabel, plot.logX)),
    label("unit", { x: 0, y: 11 }, title(plot.yLabel, plot.logY)),
  ];
}

/** A line at each crossover, numbered where there is room. */
function drawMarks(plot, { x }) {
  let lastLabel = -Infinity;
  return plot.marks.map((mark) => {
    const at = x.at(mark.x);
    const d = `M${at} ${PLOT_MARGIN.top}V${plotHeight(plot) - PLOT_MARGIN.bottom}`;
    const labelled = at - lastLabel >= MARK_LABEL_SPACING;
    if (labelled) lastLabel = at;
    return [
      svg("path", { class: "mark", d }, svg("title", {}, mark.label)),
      labelled && svg("text", { class: "tick mark-label", x: at, y: 26 }, grouped(mark.x)),
    ];
  });
}

/** The places that the cursor can stop at, left to right, each with what to say there. */
function cursorStops(plot) {
  const points = plot.series.flatMap(({ name, points: own }) => own.map((at) => ({ name, ...at })));
  points.sort((a, b) => a.x - b.x || a.y - b.y);
  if (plot.scatter) {
    const values = ({ x, y }) => `${plot.xLabel} ${grouped(x)}, ${plot.yLabel} ${grouped(y)}`;
    return points.map((point) => ({ ...point, text: `${point.label}: ${values(point)}` }));
  }
  const stops = [];
  for (const { name, x, y } of points) {
    const entry = `${name} ${grouped(y)}`;
    if (stops.at(-1)?.x === x) stops.at(-1).text += `, ${entry}`;
    else stops.push({ x, y, text: `${plot.xLabel} = ${grouped(x)}: ${entry}` });
  }
  return stops;
}

function makeScales(plot, width) {
  const points = plot.series.flatMap((series) => series.points);
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const { left, right, top, bottom } = PLOT_MARGIN;
  const xAxis = { logarithmic: plot.logX, fromZero: plot.scatter, base: plot.scatter ? 10 : 2 };
  const yAxis = { logarithmic: plot.logY, fromZero: !plot.zoomed, base: 10 };
  const both = plot.scatter ? xs.concat(ys) : null;
  return {
    x: makeScale(both ?? xs, xAxis, [left, width - right], PLOT_TICK_SPACING.x),
    y: makeScale(both ?? ys, yAxis, [plotHeight(plot) - bottom, top + 6], PLOT_TICK_SPACING.y),
  };
}

function toggle(label, pressed, change) {
  const click = ({ currentTarget }) => {
    const on = currentTarget.getAttribute("aria-pressed") !== "true";
    currentTarget.setAttribute("aria-pressed", on);
    change(on);
  };
  return html("button", { type: "button", "aria-pressed": String(pressed), click }, label);
}

function plotLegend(plot, view) {
  const entries = plot.series.map(({ name }, index) => {
    const shape = seriesShapes(index, !plot.scatter && "M-4 7H26", ["11 7"]);
    const label = [svg("svg", { "aria-hidden": "true" }, shape), name];
    const entry = toggle(label, true, (on) => view.showSeries(index, on));
    return html("li", { title: "Click to hide or show it" }, entry);
  });
  const markName = plot.scatter ? "equal" : plot.marks.length > 0 && "crossover";
  const mark = markName && legendEntry(svg("path", { class: "mark", d: "M0 7H22" }), markName);
  return html("ul", { class: "legend" }, entries, mark);
}

function plotControls(plot, view, zoom) {
  const logarithm = (axis, name) =>
    view.allowsLogarithm(axis) &&
    toggle(`log ${plot[`${axis}Label`]}`, plot[name], (on) => view.change({ [name]: on }));
  return html(
    "div",
    { class: "controls" },
    logarithm("x", "logX"),
    logarithm("y", "logY"),
    button("+", "Zoom the plot in", () => zoom(2)),
    button("−", "Zoom the plot out", () => zoom(1 / 2)),
    button("Fit", "Fit the whole plot", () => zoom(0)),
  );
}

/** Listeners that shade what a drag covers, and hand its ends, in pixels, to `choose`. */
function dragListeners(picture, shade, choose) {
  let start = null;
  const along = (event) => event.clientX - picture.getBoundingClientRect().left;
  const end = () => {
    start = null;
    shade.setAttribute("width", 0);
  };
  return {
    pointerdown: (event) => {
      start = along(event);
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    pointermove: (event) => {
      if (start === null) return;
      shade.setAttribute("x", Math.min(start, along(event)));
      shade.setAttribute("width", Math.abs(along(event) - start));
    },
    pointerup: (event) => {
      const ends = [start ?? along(event), along(event)].sort((a, b) => a - b);
      end();
      if (ends[1] - ends[0] >= DRAG_SLACK) choose(ends);
    },
    pointercancel: end,
  };
}

export function plotFigure(whole) {
  if (cursorStops(whole).length === 0)
    return html("p", { class: "note" }, "There is nothing to plot.");
  const picture = svg("svg", { height: plotHeight(whole) });
  const cursor = svg("circle", { class: "cursor", r: 8, visibility: "hidden" });
  const shade = svg("rect", { class: "shade", height: "100%" });
  const zoomHelp = whole.scatter ? "" : " Drag across it, or press + − 0, to zoom.";
  const help = `Point at the plot, or use the left and right arrow keys, to read its values.${zoomHelp}`;
  const status = html("p", { class: "status", "aria-live": "polite" }, help);
  let [stops, scales, current] = [[], null, -1];

  const show = (index) => {
    if (stops.length === 0) return;
    current = clamp(index, 0, stops.length - 1);
    cursor.setAttribute("cx", scales.x.at(stops[current].x));
    cursor.setAttribute("cy", scales.y.at(stops[current].y));
    cursor.removeAttribute("visibility");
    status.textContent = stops[current].text;
  };
  const draw = () => {
    const [plot, width, read] = [view.shown(), frame.clientWidth, stops[current]];
    stops = cursorStops(plot);
    current = stops.findIndex(({ x, label }) => x === read?.x && label === read.label);
    cursor.setAttribute("visibility", "hidden");
    status.textContent = stops.length > 0 ? help : "Nothing is left to show here.";
    if (stops.length === 0) return fill(picture);
    scales = makeScales(plot, width);
    const marks = plot.marks.filter(({ x }) => x >= scales.x.low && x <= scales.x.high);
    const layers = [drawPlotAxes(plot, scales, width), drawMarks({ ...plot, marks }, scales)];
    fill(picture, shade, layers, drawSeries(plot, scales), cursor);
    if (current >= 0) show(current);
  };
  const view = new PlotView(whole, draw);
  const zoom = (factor) => view.zoom(factor, stops[current]?.x);
  const pointermove = (event) => {
    const origin = picture.getBoundingClientRect();
    const distances = stops.map(({ x, y }) => {
      const down = whole.scatter ? origin.top + scales.y.at(y) - event.clientY : 0;
      return Math.hypot(origin.left + scales.x.at(x) - event.clientX, down);
    });
    show(distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity)));
  };
  const zoomKeys = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(1 / 2),
    0: () => zoom(0),
  };
  const keydown = keyMap({
    ArrowLeft: () => show(current - 1),
    ArrowRight: () => show(current + 1),
    ...(!whole.scatter && zoomKeys),
  });
  const drag = dragListeners(picture, shade, ([from, to]) =>
    view.narrow((x) => scales.x.at(x) >= from && scales.x.at(x) <= to),
  );
  const label = `${whole.yLabel} against ${whole.xLabel}. ${help}`;
  const attributes = { class: "plot", tabindex: 0, role: "application", "aria-label": label };
  const frame = html("div", { ...attributes, ...(!whole.scatter && drag), keydown }, picture);
  frame.addEventListener("pointermove", pointermove);
  onWidth(frame, draw);
  const controls = !whole.scatter && plotControls(whole, view, zoom);
  return [html("div", { class: "toolbar" }, plotLegend(whole, view), controls), frame, status];
}
