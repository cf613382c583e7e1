// Highlighting and completion for .vasm. What is legal is the assembler's to say, not this file's.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/**
 * @typedef {object} Vocabulary
 * @property {{name: string, summary: string, keys: {name: string, unit: string}[]}[]} instructions
 * @property {string[]} directives How each is written: ".for I = FROM, TO [, STEP]".
 */

const PIPES = ["S", "V", "MTE2", "MTE3"];
const FLAGS = PIPES.flatMap((from) =>
  PIPES.filter((to) => to !== from).map((to) => `${from}_${to}`),
);
const DECLARATION = /^\s*\.(?:param|set|in|out|buf|for|macro)\s+(\w+)/gim;
const COMMENT = /;|#|\/\//;

function token(stream) {
  if (stream.eatSpace()) return null;
  const isFirst = stream.string.slice(0, stream.pos).trim() === "";
  if (stream.match(/(;|#|\/\/).*/)) return "comment";
  if (stream.match(/"[^"]*"?/)) return "string";
  if (isFirst && stream.match(/\.\w+/)) return "meta";
  if (isFirst && stream.match(/[\w.]+/)) return "keyword";
  if (stream.match(/\d[\w.]*/)) return "number";
  if (stream.match(/(ub|gm|bf16|[fiu](8|16|32|64))\b/i)) return "typeName";
  if (stream.match(/\w+(?==[^=])/)) return "propertyName";
  if (!stream.match(/\w+/)) stream.next();
  return null;
}

const highlighting = HighlightStyle.define(
  ["comment", "string", "meta", "keyword", "number", "typeName", "propertyName"].map((name) => ({
    tag: tags[name],
    class: `token-${name}`,
  })),
);

const plainName = (name) => name.replaceAll("_", "").toLowerCase();

/** What may follow the statement's first word. */
function operandOptions(vocabulary, firstWord, text) {
  const row = vocabulary.instructions.find(({ name }) => plainName(name) === plainName(firstWord));
  const constants = (words) => words.map((label) => ({ label, type: "constant" }));
  if (row?.name === "PipeBarrier") return constants([...PIPES.slice(1), "ALL"]);
  const names = new Set([...text.matchAll(DECLARATION)].map(([, name]) => name));
  return [
    ...[...names].map((label) => ({ label, type: "variable" })),
    ...(row?.keys ?? []).map(({ name, unit }) => ({ label: `${name}=`, detail: unit })),
    ...constants(row?.name.endsWith("Flag") ? FLAGS : []),
  ];
}

function statementOptions({ instructions, directives }) {
  return [
    ...instructions.map(({ name, summary }) => ({ label: name, info: summary, type: "function" })),
    ...directives.map((usage) => ({ label: usage.split(" ")[0], info: usage, type: "keyword" })),
  ];
}

function complete(vocabulary, context) {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const isFirst = /^\s*\.?\w*$/.test(before);
  const [word] = before.match(isFirst ? /\.?\w*$/ : /\w*$/);
  if (COMMENT.test(before) || /^\d/.test(word) || (!word && !context.explicit)) return null;
  const options = isFirst
    ? statementOptions(vocabulary)
    : operandOptions(vocabulary, before.match(/\w+|$/)[0], context.state.doc.toString());
  // After a whole name, Enter is for a new line.
  if (!context.explicit && options.some(({ label }) => label === word)) return null;
  return { from: context.pos - word.length, options };
}

/** @param {Vocabulary} vocabulary */
export function vasmLanguage(vocabulary) {
  const languageData = {
    commentTokens: { line: ";" },
    autocomplete: (context) => complete(vocabulary, context),
  };
  return [StreamLanguage.define({ token, languageData }), syntaxHighlighting(highlighting)];
}
