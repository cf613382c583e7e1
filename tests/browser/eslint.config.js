// Run from the repository's root, as lint.sh does.
import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

const rules = {
  ...js.configs.recommended.rules,
  eqeqeq: "error",
  "max-lines-per-function": ["error", 80],
  "no-eval": "error",
  "no-implied-eval": "error",
  "no-new-func": "error",
  // The modules of a page share one scope once they are joined.
  "no-shadow": "error",
  "no-var": "error",
  "prefer-const": "error",
};

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"].map(
  (property) => ({ property, message: "Data stays text: build elements with dom.js." }),
);

export default [
  {
    files: ["sim/report/html/script/*.js", "tools/playground/script/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { ...rules, "no-restricted-properties": ["error", ...parsesMarkup] },
  },
  {
    files: ["tests/browser/**/*.js", "tools/playground/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules,
  },
  {
    files: ["sim/report/html/style/*.css", "tools/{learn,playground}/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      // The style sheets share their variables.
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      "css/use-baseline": ["error", { available: 2024, allowProperties: ["user-select"] }],
    },
  },
];
