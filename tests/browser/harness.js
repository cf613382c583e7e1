// Makes pages with vusim and opens them in one Chromium, watching for errors and requests.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "vusim-pages-"));
let browser;
let pagesMade = 0;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function vusim(args, expectedStatus = 0) {
  const { status, stdout, stderr } = spawnSync(process.env.VUSIM, args, {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  assert.equal(status, expectedStatus, stderr || stdout);
  return stdout;
}

/** Runs a command with --html and --json, and gives the page's path and the document. */
export function makePage(args, expectedStatus = 0) {
  const path = join(folder, `${++pagesMade}.html`);
  const json = JSON.parse(vusim([...args, "--html", path, "--json"], expectedStatus));
  return { path, json };
}

/** Waits until figures that depend on their width have been drawn. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}

/** Calls `drive(page)`, and fails if the page logs anything, throws, or asks for another file. */
export async function visit(path, drive, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const url = pathToFileURL(path).href;
  const problems = [];
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`exception: ${error.stack}`));
  page.on("request", (request) => request.url() !== url && problems.push(request.url()));
  try {
    await page.goto(url);
    await settle(page);
    assert.deepEqual(problems, []);
    await drive(page);
    assert.deepEqual(problems, []);
  } finally {
    await page.close();
  }
}
