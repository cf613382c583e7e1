// What the reader has picked. The timeline, the source and the stepper all show this one state.

export class Selection {
  #listeners = [];

  constructor(run) {
    this.run = run;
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

  /** Picks the line's first execution, on the current core if it ran there. */
  selectLine(line) {
    const { run } = this;
    const core = run.ops[this.op]?.core;
    const here = run.ops.findIndex((op) => op.line === line && op.core === core);
    const first = here >= 0 ? here : run.ops.findIndex((op) => op.line === line);
    if (first >= 0) this.selectOp(run, first);
    else this.#set({ line, op: undefined, lane: undefined, span: undefined });
  }

  /** The nearest operation in `direction` (1 or -1) that passes `test`, or undefined. */
  neighbour(direction, test = () => true) {
    const { ops } = this.run;
    const from = this.op ?? (direction > 0 ? -1 : ops.length);
    for (let op = from + direction; op >= 0 && op < ops.length; op += direction) {
      if (test(ops[op])) return op;
    }
    return undefined;
  }

  #set(state) {
    Object.assign(this, state);
    for (const listener of this.#listeners) listener();
  }
}
