// The part of a plot that the reader has chosen to see: a range of x, some series, and the scales.
import { clamp } from "./numbers.js";

const FEWEST_PLACES = 3;

export class PlotView {
  #plot;
  #changed;
  #hidden = new Set();
  #places; // every x, in order
  #from = 0;
  #count;

  /** @param {() => void} changed */
  constructor(plot, changed) {
    this.#plot = { ...plot };
    this.#changed = changed;
    this.#places = [...new Set(this.#values("x"))].sort((a, b) => a - b);
    this.#count = this.#places.length;
  }

  /** The plot without what is out of view. A hidden series keeps its place, and so its colour. */
  shown() {
    const [low, high] = [this.#places[this.#from], this.#places[this.#from + this.#count - 1]];
    const series = this.#plot.series.map(({ name, points }, index) => ({
      name,
      points: this.#hidden.has(index) ? [] : points.filter(({ x }) => x >= low && x <= high),
    }));
    return { ...this.#plot, series, zoomed: this.#count < this.#places.length };
  }

  /** @param {"x" | "y"} axis */
  allowsLogarithm(axis) {
    return this.#values(axis).every((value) => value >= 1);
  }

  /** @param {{logX?: boolean, logY?: boolean}} scales */
  change(scales) {
    Object.assign(this.#plot, scales);
    this.#changed();
  }

  showSeries(index, visible) {
    if (visible) this.#hidden.delete(index);
    else this.#hidden.add(index);
    this.#changed();
  }

  /** Magnifies about the place `x`, or the middle. A factor of 0 shows everything. */
  zoom(factor, x) {
    const pivot = x === undefined ? this.#from + this.#count / 2 : this.#places.indexOf(x);
    const count = Math.min(
      Math.max(Math.round(this.#count / factor), FEWEST_PLACES),
      this.#places.length,
    );
    this.#show(Math.round(pivot - ((pivot - this.#from) * count) / this.#count), count);
  }

  /** Keeps the places that pass `test`, if there are enough for a line. */
  narrow(test) {
    const kept = this.#places.filter(test);
    if (kept.length > 1) this.#show(this.#places.indexOf(kept[0]), kept.length);
  }

  #show(from, count) {
    this.#from = clamp(from, 0, this.#places.length - count);
    this.#count = count;
    this.#changed();
  }

  #values(axis) {
    return this.#plot.series.flatMap(({ points }) => points.map((point) => point[axis]));
  }
}
