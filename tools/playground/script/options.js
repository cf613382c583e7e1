// A field for each of a program's parameters, and the switches of a run.
import { fill, html } from "../../../sim/report/html/script/dom.js";

const SWITCHES = { "--warm": "warm cache", "--no-check": "no hazard checks" };
const SWEEP_HELP = "A value, or a sweep: 64,128,256 or FROM:TO:STEP";

export class Options {
  #changed;
  #fields = new Map(); // by name; one whose `.param` has gone keeps its value, out of sight
  #shown = [];
  #fieldBox = html("span", { class: "controls" });
  #switches;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.#switches = Object.keys(SWITCHES).map((value) =>
      html("input", { type: "checkbox", value, change: changed }),
    );
    const labels = this.#switches.map((box) => html("label", {}, box, SWITCHES[box.value]));
    this.element = html("div", { class: "controls options" }, this.#fieldBox, labels);
  }

  /** @returns {string[]} */
  get words() {
    const given = [...this.#fields].map(
      ([name, { value }]) => `${name}=${value.replace(/\s/g, "")}`,
    );
    const switches = this.#switches.filter((box) => box.checked).map((box) => box.value);
    return [...given.filter((word) => !word.endsWith("=")), ...switches];
  }

  set words(words) {
    for (const box of this.#switches) box.checked = words.includes(box.value);
    for (const field of this.#fields.values()) field.value = "";
    const given = words.filter((word) => word.includes("=")).map((word) => word.split("="));
    for (const [name, value] of given) this.#field(name).value = value;
    this.#show([...this.#fields.keys()]);
  }

  /** @param {{name: string, value: string}[]} params Those that the programs now declare. */
  offer(params) {
    for (const { name, value } of params) this.#field(name).placeholder = value;
    this.#show(params.map(({ name }) => name));
  }

  #field(name) {
    if (!this.#fields.has(name)) {
      const attributes = {
        size: 11,
        title: SWEEP_HELP,
        spellcheck: "false",
        autocapitalize: "off",
      };
      this.#fields.set(name, html("input", { ...attributes, input: this.#changed }));
    }
    return this.#fields.get(name);
  }

  #show(names) {
    // Moving a field would take the focus from it.
    if (names.join() === this.#shown.join()) return;
    this.#shown = names;
    const labels = names.map((name) => html("label", {}, name, this.#fields.get(name)));
    fill(this.#fieldBox, labels, names.length > 0 && html("span", { class: "note" }, SWEEP_HELP));
  }
}
