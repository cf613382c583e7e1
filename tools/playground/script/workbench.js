// One or two programs that are edited, and the report on them, which follows the typing.
import { fill, html } from "../../../sim/report/html/script/dom.js";
import { drawFigures } from "../../../sim/report/html/script/figures.js";
import { recall, remember } from "../../../sim/report/html/script/storage.js";
import { Editor } from "./editor.js";
import { Options } from "./options.js";
import { linkTo, parseWork } from "./work.js";

const FILES = ["first.vasm", "second.vasm"];
const NOT_KEPT =
  "This browser does not keep your edits. Save them, or make a link, before you leave.";

/** @param {string} text */
export const caution = (text) => html("p", { class: "callout caution", role: "alert" }, text);

const action = (label, click) => html("button", { type: "button", click }, label);

export class Workbench {
  #setting;
  #editors = [];
  #options = new Options(() => this.#changed());
  #editorBox = html("div", { class: "editors" });
  #compare = action("", () => this.#toggleSecond());
  #notice = html("div", { class: "notice" });
  #report = html("div", { class: "report" });

  /**
   * @param {object} setting
   * @param {import("./work.js").Work} setting.original
   * @param {string} setting.key Under which the browser keeps the edits.
   * @param {string} setting.fileName For saving the first program.
   * @param {import("./simulator.js").Simulator} setting.simulator
   * @param {import("@codemirror/state").Extension} setting.language
   * @param {(text: string) => void} [setting.onRun] Hears of the first program.
   * @param {Node} [setting.extra] Shown under the editors.
   */
  constructor(setting) {
    this.#setting = setting;
    const kept = parseWork(recall(setting.key));
    this.isEdited = kept !== null;
    this.#load(kept ?? setting.original);
    const buttons = [
      action("Run", () => this.run()),
      this.#compare,
      action("Link", () => this.#share()),
      action("Save", () => this.#download()),
      action("Reset", () => this.#reset()),
    ];
    const controls = html("div", { class: "controls" }, buttons);
    const parts = [controls, this.#notice, this.#editorBox, this.#options.element, setting.extra];
    this.element = html(
      "div",
      { class: "workbench" },
      html("div", { class: "desk" }, parts),
      this.#report,
    );
  }

  /** @returns {import("./work.js").Work} */
  get work() {
    return { programs: this.#editors.map(({ text }) => text), options: this.#options.words };
  }

  /** Puts a program beside the first, or in place of the one that is there. */
  compareWith(text) {
    const { programs, options } = this.work;
    this.#load({ programs: [programs[0], text], options });
    this.#changed();
  }

  async run() {
    const { programs, options } = this.work;
    const names = FILES.slice(0, programs.length);
    const files = Object.fromEntries(names.map((name, index) => [name, programs[index]]));
    this.#report.ariaBusy = "true";
    this.#setting.onRun?.(programs[0]);
    const answer = await this.#setting.simulator.ask(this, {
      call: "show",
      files,
      args: [names, options],
    });
    if (!answer) return;
    this.#editors.forEach((editor, index) =>
      editor.showFindings((answer.diagnostics ?? []).filter(({ file }) => file === names[index])),
    );
    if (answer.params) this.#options.offer(answer.params);
    if (answer.failure) fill(this.#report, caution(answer.failure));
    else this.#draw(answer.html);
    this.#report.ariaBusy = "false";
  }

  /** The markup is that of a report, in which sim/report/html/html.h has escaped the reader's text. */
  #draw(markup) {
    const report = this.#report;
    const { scrollTop } = report;
    fill(report, [...new DOMParser().parseFromString(markup, "text/html").body.childNodes]);
    drawFigures(report, this.#editors.length === 1 ? this.#editors[0].cursorLine : undefined);
    report.scrollTop = scrollTop;
  }

  #followCursor() {
    if (this.#editors.length > 1) return;
    const line = `.line[data-line="${this.#editors[0].cursorLine}"]:not(.no-instructions)`;
    this.#report.querySelector(line)?.click();
  }

  #load({ programs, options }) {
    this.#options.words = options;
    this.#editors.length = Math.min(this.#editors.length, programs.length);
    programs.forEach((text, index) => {
      this.#editors[index] ??= new Editor(text, {
        label: FILES[index],
        language: this.#setting.language,
        // CodeMirror allows no update from within one.
        edited: () => queueMicrotask(() => this.#changed()),
        moved: () => this.#followCursor(),
      });
      if (this.#editors[index].text !== text) this.#editors[index].text = text;
    });
    const isPair = programs.length > 1;
    const title = (index) => isPair && html("p", { class: "note" }, FILES[index]);
    fill(
      this.#editorBox,
      this.#editors.map(({ element }, index) => [title(index), element]),
    );
    fill(this.#compare, isPair ? "Drop the second" : "Compare with a copy");
  }

  #changed() {
    const text = JSON.stringify(this.work);
    const isOriginal = text === JSON.stringify(this.#setting.original);
    // A link that is on show would now be out of date.
    fill(this.#notice, !remember(this.#setting.key, isOriginal ? null : text) && caution(NOT_KEPT));
    this.run();
  }

  #toggleSecond() {
    const { programs, options } = this.work;
    if (programs.length === 1) return this.compareWith(programs[0]);
    if (programs[1] !== programs[0] && !confirm("Throw the second program away?")) return;
    this.#load({ programs: [programs[0]], options });
    this.#changed();
  }

  #reset() {
    if (!confirm("Throw your edits away?")) return;
    this.#load(this.#setting.original);
    this.#changed();
  }

  async #share() {
    const field = html("input", { readonly: "", "aria-label": "Link to this work" });
    field.value = await linkTo(this.work);
    fill(this.#notice, field);
    field.focus();
    field.select();
  }

  #download() {
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(this.#editors[0].text)}`;
    html("a", { href, download: this.#setting.fileName }).click();
  }
}
