// Where one repeat's blocks lie among the Unified Buffer's bank groups.
import { classes, html } from "./dom.js";
import { hex } from "./numbers.js";

function bankRow(title, { groups, depth }) {
  const cells = groups.map((blocks) =>
    html(
      "td",
      { class: classes(blocks.length > 1 && "collides") },
      blocks.map(({ role, address, bank }) =>
        html("span", { title: `${role} at ${hex(address)}, bank ${bank}` }, role),
      ),
      blocks.length > 1 && html("strong", {}, `×${blocks.length}`),
    ),
  );
  return depth > 0 && html("tr", {}, html("th", { scope: "row" }, title), cells);
}

function describeBanks({ reads, writes }) {
  const collision = (access, { depth }) =>
    depth > 1 && `${depth} ${access} share a group, so they take ${depth} cycles, not 1.`;
  const found = [collision("reads", reads), collision("writes", writes)].filter(Boolean);
  const verdict = found.join(" ") || "No two reads, and no two writes, share a group.";
  return `A bank group moves one block a cycle. ${verdict}`;
}

export function bankMap(banks) {
  const numbers = banks.reads.groups.map((_, group) => html("th", { scope: "col" }, group));
  const table = html(
    "table",
    { class: "bank-table" },
    html("tr", {}, html("th", { scope: "row" }, "group"), numbers),
    bankRow("reads", banks.reads),
    bankRow("writes", banks.writes),
  );
  return [
    html("p", { class: "note" }, describeBanks(banks)),
    html("div", { class: "wide" }, table),
  ];
}
