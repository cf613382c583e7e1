// How long each listing of each lesson takes from a keystroke to the frame that shows its report.
// It prints the figures and asserts none, since they depend on the machine.
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { visit } from "../harness.js";
import { answered, site } from "./site.js";

const EDITS = 5;
const TARGET_MS = 100;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Runs in the page. */
async function timeEdit(bench) {
  const report = bench.querySelector(".report");
  const start = performance.now();
  document.execCommand("insertText", false, " ");
  await new Promise((changed) =>
    new MutationObserver(changed).observe(report, { childList: true }),
  );
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}

test("edits of the lessons' programs", async () => {
  const medians = [];
  for (const lesson of readdirSync("programs/lessons")) {
    await visit(`${site}${lesson}.html`, async (page) => {
      await answered(page.locator("[data-budget] .workbench"));
      await page.evaluate(() => {
        for (const details of document.querySelectorAll("details:has(.workbench)"))
          details.open = true;
      });
      for (const listing of await page.locator("[data-program]").all()) {
        const bench = listing.locator(".workbench");
        await bench.locator(".cm-content").press("ControlOrMeta+End");
        const times = [];
        while (times.length < EDITS) {
          times.push(await bench.evaluate(timeEdit));
          await answered(bench);
        }
        medians.push(median(times));
        console.log(
          `${median(times).toFixed(0).padStart(5)} ms  ${await listing.getAttribute("data-program")}`,
        );
      }
    });
  }
  const within = medians.filter((time) => time <= TARGET_MS).length;
  console.log(
    `Median ${median(medians).toFixed(0)} ms, slowest ${Math.max(...medians).toFixed(0)} ms; ` +
      `${within} of ${medians.length} listings within ${TARGET_MS} ms.`,
  );
});
