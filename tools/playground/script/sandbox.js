// playground.html: one workbench, on the example or the shared work that the address names.
import { fill, html } from "../../../sim/report/html/script/dom.js";
import { workOfLink } from "./work.js";
import { Workbench, caution } from "./workbench.js";

const FIRST_EXAMPLE = "sum256/block_whole";

function exampleMenu(label, examples, choose) {
  const groups = Object.entries(
    Object.groupBy(Object.keys(examples), (name) => name.split("/")[0]),
  );
  const change = ({ target }) => {
    choose(target.value);
    target.value = "";
  };
  return html(
    "select",
    { "aria-label": label, change },
    html("option", { value: "", hidden: "" }, `${label}…`),
    groups.map(([folder, names]) =>
      html(
        "optgroup",
        { label: folder },
        names.map((name) => html("option", {}, name)),
      ),
    ),
  );
}

/** Each address keeps its own edits, so opening a link or an example loses none. */
async function openAddress(examples) {
  const address = new URLSearchParams(location.hash.slice(1));
  const [code, name] = [address.get("work"), address.get("example") ?? FIRST_EXAMPLE];
  const shared = code !== null && (await workOfLink(code));
  if (shared) return { original: shared, title: "shared", id: code };
  const example = Object.hasOwn(examples, name) ? name : FIRST_EXAMPLE;
  const problem =
    (code !== null && "This link is damaged, perhaps cut short. Ask for it again.") ||
    (example !== name && `There is no example ${name}.`);
  const original = { programs: [examples[example]], options: [] };
  return { original, title: example, id: example, problem };
}

/**
 * @param {Element} place
 * @param {object} tools The `simulator` and the `language` of a Workbench.
 */
export async function startSandbox(place, tools) {
  const examples = await (await fetch("examples.json")).json();
  const open = async () => {
    const { original, title, id, problem } = await openAddress(examples);
    const key = `${location.pathname} ${id}`;
    const fileName = `${title.split("/").at(-1)}.vasm`;
    const workbench = new Workbench({ ...tools, original, key, fileName });
    const menus = [
      exampleMenu("Open an example", examples, (name) => (location.hash = `example=${name}`)),
      exampleMenu("Compare with an example", examples, (name) =>
        workbench.compareWith(examples[name]),
      ),
    ];
    const heading = html("div", { class: "controls" }, menus, html("strong", {}, title));
    fill(place, problem && caution(problem), heading, workbench.element);
    workbench.run();
  };
  addEventListener("hashchange", open);
  await open();
}
