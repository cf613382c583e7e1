// A program's text in CodeMirror, with the simulator's findings under their lines.
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, keymap, lineNumbers } from "@codemirror/view";
import { findingNote } from "../../../sim/report/html/script/source.js";

class FindingWidget extends WidgetType {
  constructor(finding) {
    super();
    this.finding = finding;
  }

  eq(other) {
    return JSON.stringify(other.finding) === JSON.stringify(this.finding);
  }

  toDOM() {
    return findingNote(this.finding);
  }
}

const replaceNotes = StateEffect.define();

const notes = StateField.define({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceNotes))?.value ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  #view;

  /**
   * @param {string} text
   * @param {object} options
   * @param {string} options.label
   * @param {import("@codemirror/state").Extension} options.language
   * @param {() => void} options.edited
   * @param {() => void} options.moved The cursor has, without an edit.
   */
  constructor(text, { label, language, edited, moved }) {
    const extensions = [
      [lineNumbers(), lintGutter(), notes, history(), autocompletion(), language],
      [keymap.of([...defaultKeymap, ...historyKeymap]), EditorView.lineWrapping],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) => {
        if (docChanged) edited();
        else if (selectionSet) moved();
      }),
    ];
    this.#view = new EditorView({ doc: text, extensions });
    this.element = this.#view.dom;
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** It can be undone, as any edit can. */
  set text(insert) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  get cursorLine() {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** @param {object[]} findings As in the `diagnostics` of vusim's JSON. */
  showFindings(findings) {
    const { state } = this.#view;
    const placed = findings.filter(({ line }) => line >= 1 && line <= state.doc.lines);
    const marks = placed.map(({ line, column, severity, message }) => {
      const { from, to } = state.doc.line(line);
      return { from: Math.min(from + Math.max(column - 1, 0), to), to, severity, message };
    });
    const widgets = placed.map((finding, index) =>
      Decoration.widget({ widget: new FindingWidget(finding), block: true, side: 1 }).range(
        marks[index].to,
      ),
    );
    const effects = replaceNotes.of(Decoration.set(widgets, true));
    this.#view.dispatch(setDiagnostics(state, marks), { effects });
  }
}
