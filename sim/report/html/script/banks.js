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

function describeBanks({ reads, writes }, stalls) {
  const collision = (access, { depth }) =>
    depth > 1 && `${depth} ${access} share a group, so moving them takes ${depth} cycles.`;
  const found = [collision("reads", reads), collision("writes", writes)].filter(Boolean);
  const elsewhere =
    " The instruction's conflicts lie in other repeats, or between a read and an earlier repeat's write.";
  const verdict =
    found.join(" ") ||
    `No two reads, and no two writes, share a group here.${stalls ? elsewhere : ""}`;
  return `A bank group moves one block a cycle. ${verdict}`;
}

/** `stalls` says whether the instruction as a whole loses cycles to banks. */
export function bankMap(banks, stalls) {
  const numbers = banks.reads.groups.map((_, group) => html("th", { scope: "col" }, group));
  const table = html(
    "table",
    { class: "bank-table" },
    html("tr", {}, html("th", { scope: "row" }, "group"), numbers),
    bankRow("reads", banks.reads),
    bankRow("writes", banks.writes),
  );
  return [
    html("p", { class: "note" }, describeBanks(banks, stalls)),
    html("div", { class: "wide" }, table),
  ];
}
