// The tree that adds one repeat's lanes: each cell is the sum of the two above it.
import { classes, html } from "./dom.js";
import { brief } from "./lanes.js";

const ROOMY_SPAN = 2; // a cell as wide as this many leaves has room for every digit

function treeCell(node, colspan, isResult) {
  const rounded = node.exact !== undefined;
  const title = rounded ? `${node.value}, rounded from ${node.exact}` : node.value;
  const names = classes(node.off ? "off" : "on", rounded && "rounded", isResult && "changed");
  const text = colspan >= ROOMY_SPAN ? node.value : brief(node.value);
  return html("td", { class: names, colspan, title }, rounded && "≈", text);
}

/** The part of the tree from level `from` to level `to` over `leaves` nodes, starting at `first`. */
function subtree(levels, { from, to, first, leaves }, caption) {
  const rows = levels.slice(from, to + 1).map((nodes, depth) => {
    const shown = nodes.slice(first >> depth, (first + leaves) >> depth);
    const isResult = from + depth === levels.length - 1;
    return html(
      "tr",
      {},
      shown.map((node) => treeCell(node, 1 << depth, isResult && !node.off)),
    );
  });
  return html("table", { class: "lane-table tree" }, html("caption", {}, caption), rows);
}

/** A small tree for each block that has an active lane, then the one that joins the blocks. */
export function addingTree({ levels, perBlock, type }) {
  const top = levels.length - 1;
  const blockLevel = Math.min(Math.log2(perBlock), top);
  const tables = [];
  for (let first = 0; first < levels[0].length; first += perBlock) {
    if (levels[0].slice(first, first + perBlock).every((node) => node.off)) continue;
    const part = { from: 0, to: blockLevel, first, leaves: perBlock };
    tables.push(subtree(levels, part, `block ${first / perBlock}`));
  }
  if (top > blockLevel) {
    const part = { from: blockLevel, to: top, first: 0, leaves: levels[blockLevel].length };
    tables.push(subtree(levels, part, "the sums of the blocks"));
  }
  const note =
    `Each cell adds the two above it and rounds to ${type}; ≈ marks a sum that rounding changed. ` +
    "A lane that is off enters as 0.";
  return [html("p", { class: "note" }, note), html("div", { class: "tables" }, tables)];
}
