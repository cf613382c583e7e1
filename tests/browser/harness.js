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

/** The listings, and the texts in pictures, that run past their right edge. */
export function clipped(page) {
  return page.evaluate(() => {
    const rightOf = (element) => element.getBoundingClientRect().right;
    const texts = [...document.querySelectorAll("svg text:not(.label)")].filter(
      (text) => rightOf(text) > rightOf(text.closest("svg")) + 1,
    );
    const listings = [...document.querySelectorAll("pre")].filter(
      (pre) => pre.scrollWidth > pre.clientWidth,
    );
    return [...texts, ...listings].map((element) => element.textContent);
  });
}

/**
 * Opens a file or an address in a new profile, and calls `drive(page)`. Fails if the page logs
 * anything or throws, or if a file asks for another, or a site for anything outside its folder.
 */
export async function visit(path, drive, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const isSite = path.startsWith("http:");
  const url = isSite ? path : pathToFileURL(path).href;
  const isOwn = (asked) => (isSite ? asked.startsWith(new URL(".", url).href) : asked === url);
  const problems = [];
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`exception: ${error.stack}`));
  page.on("request", (request) => !isOwn(request.url()) && problems.push(request.url()));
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
