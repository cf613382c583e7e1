// What the reader has picked. The timeline, the source and the stepper all show this one state.

export class Selection {
  #listeners = [];

  constructor(run) {
    this.run = run;
    this.core = run.lastCore; // the chip's core that the timeline shows; undefined for all
    this.line = undefined; // an index into run.lines
    this.op = undefined; // an index into run.ops
    this.lane = undefined;
    this.span = undefined;
  }

  /** The listener is called at once, and after every change. */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  selectSpan(run, lane, span) {
    const line = span.op === undefined ? span.line : run.ops[span.op].line;
    this.#set({ run, lane, span, line, op: span.op });
  }

  /** Also picks the operation's longest span, in its own pipe if it has one there. */
  selectOp(run, op) {
    const { chipCore, pipe, line } = run.ops[op];
    const rank = ({ lane, span }) =>
      Number(lane.pipe === pipe) *
      (span.end - span.begin + run.cycles * (span.cause === "working"));
    const found = run.lanes
      .filter((lane) => lane.core === chipCore)
      .flatMap((lane) =>
        lane.spans.filter((span) => span.op === op).map((span) => ({ lane, span })),
      )
      .sort((a, b) => rank(b) - rank(a));
    this.#set({ run, op, line, lane: found[0]?.lane, span: found[0]?.span });
  }

  /**
   * Picks the line's first execution on the core shown. If it has none, that on another core, unless
   * the page may only have left it out.
   */
  selectLine(line) {
    const { run } = this;
    const core = this.core === undefined ? run.ops[this.op]?.chipCore : this.core % run.cores;
    const here = run.ops.findIndex((op) => op.line === line && op.chipCore === core);
    const stays = here >= 0 || (run.summarised && this.core !== undefined);
    const first = stays ? here : run.ops.findIndex((op) => op.line === line);
    if (first >= 0) this.selectOp(run, first);
    else this.#set({ line, op: undefined, lane: undefined, span: undefined });
  }

  /** Shows another core, or all for undefined, and moves the selection to that core's line. */
  selectCore(core) {
    const { run, line } = this;
    if (core === undefined) return this.#set({ core });
    const op = run.ops.findIndex(
      (each) => each.line === line && each.chipCore === core % run.cores,
    );
    this.#set({ core, op: op >= 0 ? op : undefined, lane: undefined, span: undefined });
  }

  /** The nearest operation in `direction` (1 or -1) that passes `test`, or undefined. */
  neighbour(direction, test = () => true) {
    const { ops } = this.run;
    const start = ops.findIndex((op) => op.chipCore === this.core);
    const from = this.op ?? (direction > 0 ? Math.max(start, 0) - 1 : ops.length);
    for (let op = from + direction; op >= 0 && op < ops.length; op += direction) {
      if (test(ops[op])) return op;
    }
    return undefined;
  }

  #set(state) {
    Object.assign(this, state);
    const { run, lane, core } = this;
    if (lane && core !== undefined && lane.core !== core % run.cores) this.core = lane.core;
    for (const listener of this.#listeners) listener();
  }
}
