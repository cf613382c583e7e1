// The stretch of cycles that a timeline shows, and where it lies on the screen.
import { clamp } from "./numbers.js";

const FEWEST_CYCLES = 8;

export class TimeWindow {
  constructor(cycles) {
    this.cycles = Math.max(cycles, 1);
    this.from = 0;
    this.length = this.cycles;
    this.left = 0;
    this.width = 1;
  }

  get to() {
    return this.from + this.length;
  }

  get cyclesPerPixel() {
    return this.length / this.width;
  }

  /** Cycles outside the window land on its edge. */
  x(cycle) {
    return this.left + clamp((cycle - this.from) / this.cyclesPerPixel, 0, this.width);
  }

  cycleAt(x) {
    return this.from + (x - this.left) * this.cyclesPerPixel;
  }

  contains(cycle) {
    return cycle >= this.from && cycle <= this.to;
  }

  pan(cycles) {
    this.from = clamp(this.from + cycles, 0, this.cycles - this.length);
  }

  /** Magnifies by `factor`, keeping the cycle `pivot` where it is. */
  zoom(factor, pivot) {
    const length = Math.min(Math.max(this.length / factor, FEWEST_CYCLES), this.cycles);
    const shift = (pivot - this.from) * (1 - length / this.length);
    this.length = length;
    this.pan(shift);
  }

  fit() {
    this.zoom(0, 0);
  }

  /** Pans to a span that is out of view. */
  reveal({ begin, end }) {
    if (end <= this.from || begin >= this.to) this.pan(begin - this.from - this.length / 3);
  }
}
