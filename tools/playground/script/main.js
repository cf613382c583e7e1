// The script of every page in the playground's build: a report's, and then the editors.
import "../../../sim/report/html/script/main.js";
import { html } from "../../../sim/report/html/script/dom.js";
import style from "../playground.css";
import { vasmLanguage } from "./language.js";
import { startLesson } from "./lesson.js";
import { startSandbox } from "./sandbox.js";
import { Simulator } from "./simulator.js";
import { caution } from "./workbench.js";

async function start() {
  const sandbox = document.querySelector(".sandbox");
  if (!sandbox && !document.querySelector("[data-program]")) return;
  const simulator = new Simulator();
  const vocabulary = await simulator.start().catch(() => null);
  if (!vocabulary) {
    const cause =
      location.protocol === "file:"
        ? "A browser runs the simulator only from a web server. In this folder, start one as with " +
          "`python3 -m http.server`."
        : "The simulator could not be loaded. Reload the page; it needs a browser from 2024 or later.";
    return document.querySelector("main").prepend(caution(cause));
  }
  const tools = { simulator, language: vasmLanguage(vocabulary) };
  if (sandbox) await startSandbox(sandbox, tools);
  else startLesson(tools);
}

document.head.append(html("style", {}, style));
start();
