import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { folder, visit, vusim } from "../harness.js";
import { answered, replaceText, site, siteFolder } from "./site.js";

const MOST_COMPRESSED_BYTES = 3e6;
const PHONE = { viewport: { width: 375, height: 700 } };

const shipped = (name) => readFileSync(`programs/${name}.vasm`, "utf8");
const nativeCycles = (...args) => JSON.parse(vusim(["run", ...args, "--json"])).cycles;
const exerciseOf = (page) => page.locator("[data-budget] .workbench");
const gradeOf = (page) => page.locator(".grade").innerText();
const reportOf = (bench) => bench.locator(".report").innerText();
const linesOf = (bench) => bench.locator(".cm-line").allTextContents();

async function cyclesOf(bench) {
  const [figure] = (await bench.locator(".report > p > strong").first().innerText()).split(" ");
  return Number(figure.replaceAll(",", ""));
}

const inSandbox = (drive, hash = "", options = {}) =>
  visit(
    `${site}playground.html${hash}`,
    async (page) => {
      await answered(page.locator(".workbench"));
      await drive(page.locator(".workbench"), page);
    },
    options,
  );

test("a student breaks a barrier, solves the exercise, comes back and shares it", async () => {
  const solution = shipped("lessons/1-three-sums/solution");
  let link;
  await visit(`${site}index.html`, async (page) => {
    await page.locator(".contents a").first().click();
    await answered(exerciseOf(page));
    await page.locator(".answer > summary").click();
    const listing = page
      .locator('[data-program="sum256/block_whole.vasm"] .workbench:visible')
      .first();
    await listing.locator(".cm-line", { hasText: "PipeBarrier" }).first().click();
    await page.keyboard.press("ControlOrMeta+/");
    await answered(listing);
    const raced = listing.locator(".cm-line:has(+ .finding.error)");
    assert.match(await raced.innerText(), /WholeReduceSum/);
    assert.match(await listing.locator(".cm-editor .finding.error").innerText(), /missing-barrier/);

    assert.match(await gradeOf(page), /^Not yet: .*it is right, but takes/);
    await replaceText(exerciseOf(page), solution);
    assert.match(
      await gradeOf(page),
      new RegExp(`^Passed: ${nativeCycles("lessons/1-three-sums/solution")} cycles`),
    );

    await page.reload();
    await answered(exerciseOf(page));
    assert.deepEqual((await linesOf(exerciseOf(page))).join("\n"), solution);
    assert.match(await gradeOf(page), /^Passed/);
    await exerciseOf(page).getByRole("button", { name: "Link" }).click();
    link = await page.getByLabel("Link to this work").inputValue();
  });
  // Each visit has a profile of its own.
  await inSandbox(async (bench) => {
    assert.equal((await linesOf(bench)).join("\n"), solution);
    assert.equal(await cyclesOf(bench), nativeCycles("lessons/1-three-sums/solution"));
  }, new URL(link).hash);
});

test("every exercise passes with its solution, and not as it starts", async () => {
  const lessons = readdirSync("programs/lessons");
  assert.ok(lessons.length > 0);
  for (const lesson of lessons) {
    await visit(`${site}${lesson}.html`, async (page) => {
      await answered(exerciseOf(page));
      assert.match(await gradeOf(page), /^Not yet: .*\[budget\]/, lesson);
      await replaceText(exerciseOf(page), shipped(`lessons/${lesson}/solution`));
      assert.match(await gradeOf(page), /^Passed/, lesson);
      assert.equal(await page.locator("[data-program]:not(:has(.cm-editor))").count(), 0);
    });
  }
});

test("the page's grade takes no waiver, and no answer to an easier question", () =>
  visit(`${site}1-three-sums.html`, async (page) => {
    const solution = shipped("lessons/1-three-sums/solution");
    const waived = solution
      .replace(/PipeBarrier.*/, "")
      .replace(/;[^\n]*blocks/, "; allow missing-barrier");
    await replaceText(exerciseOf(page), waived);
    assert.equal(await exerciseOf(page).locator(".finding.error").count(), 0);
    assert.match(await gradeOf(page), /^Not yet: .*missing-barrier/);
    await replaceText(exerciseOf(page), solution.replace(/\.expect[^]*/, ""));
    assert.match(await gradeOf(page), /^Not yet/);
  }));

test("cycles and lanes follow the parameters and the cursor", () =>
  inSandbox(async (bench) => {
    await bench.getByLabel("N", { exact: true }).fill("72");
    await answered(bench);
    assert.equal(await cyclesOf(bench), nativeCycles("sum256/block_whole", "-D", "N=72"));
    await bench.locator(".cm-line", { hasText: /^\s*WholeReduceSum/ }).click();
    assert.equal(await bench.locator(".lane-table").first().locator("td.on").count(), 9);
    await bench.getByLabel("N", { exact: true }).fill("7x");
    await answered(bench);
    assert.match(await reportOf(bench), /error \[input\].*7x/);
  }));

test("a second program is compared, at one point and over a sweep", () =>
  inSandbox(async (bench, page) => {
    await page.getByLabel("Compare with an example").selectOption("sum256/two_whole");
    await answered(bench);
    assert.match(
      await reportOf(bench),
      new RegExp(`Fastest: first, ${nativeCycles("sum256/block_whole")} cycles`),
    );
    await bench.getByLabel("N", { exact: true }).fill("64:512:64");
    await answered(bench);
    assert.equal(await bench.locator(".plot .curve").count(), 2);
    await replaceText(bench, "Nonsense z", 1);
    assert.match(
      await bench.locator(".cm-editor").nth(1).locator(".finding").innerText(),
      /syntax/,
    );
    assert.equal(await bench.locator(".plot").count(), 0);
  }));

test("the editor highlights, and completes instructions, keys and names", () =>
  inSandbox(async (bench, page) => {
    await replaceText(bench, ".in values ub f32[64]\n");
    for (const [typed, offered] of [
      ["PairRed", "PairReduceSum"],
      [" val", "values"],
      [", values, repe", "repeat="],
    ]) {
      await page.keyboard.type(typed);
      await page.getByRole("option", { name: offered }).first().click();
    }
    assert.equal((await linesOf(bench))[1], "PairReduceSum values, values, repeat=");
    assert.equal(await bench.locator(".token-keyword").innerText(), "PairReduceSum");
  }));

test("an endless program, a kernel and too much data each stop with a message", () =>
  inSandbox(async (bench) => {
    for (const [text, message] of [
      [".while 1\n.end", /\[limit\]/],
      [".while 1\nPipeBarrier V\n.end", /\[limit\]/],
      [shipped("ascendc/tiled_sum"), /runs no C\+\+/],
      [".in x gm u8[2147483000]", /memory/],
    ]) {
      await replaceText(bench, text);
      assert.match(await reportOf(bench), message);
    }
    await replaceText(bench, shipped("sum256/two_whole"));
    assert.equal(await cyclesOf(bench), nativeCycles("sum256/two_whole"));
  }));

test("a program that is long enough for several threads runs on the page's one", () =>
  inSandbox(async (bench) => {
    await replaceText(
      bench,
      ".in x ub f32[64]\n.out y ub f32[64]\n.expect y = abs(x)\n" +
        ".for i = 0, 6000\nAbs y, x\nPipeBarrier V\n.end",
    );
    assert.match(await reportOf(bench), /12,000 instructions/);
  }));

test("a sweep that takes too long is stopped, and the next edit is answered", () =>
  inSandbox(async (bench, page) => {
    await replaceText(bench, ".param N = 1\n.set i = 0\n.while i < 500000\n.set i = i + 1\n.end");
    await page.clock.install();
    await bench.getByLabel("N", { exact: true }).fill("1:200000");
    await page.clock.fastForward(60_000);
    await answered(bench);
    assert.match(await reportOf(bench), /stopped after \d+ seconds/);
    await bench.getByLabel("N", { exact: true }).fill("1:200001");
    await bench.getByLabel("N", { exact: true }).fill("2");
    await answered(bench);
    assert.match(await reportOf(bench), /N=2/);
  }));

test("each example keeps its edits until it is reset, and markup in them stays text", () =>
  inSandbox(async (bench, page) => {
    const text = `${shipped("sum256/block_whole")}ResetMask ; </script><img src=x> 向量\n`;
    await replaceText(bench, text);
    assert.match(await reportOf(bench), /<\/script><img src=x> 向量/);
    assert.equal(await page.locator("main img:not(.cm-editor *)").count(), 0);
    await page.getByLabel("Open an example").selectOption("sum/fold");
    await page.locator(".sandbox > .controls strong", { hasText: "sum/fold" }).waitFor();
    await answered(bench);
    assert.equal(await cyclesOf(bench), nativeCycles("sum/fold"));
    await page.goBack();
    await bench.locator(".cm-line", { hasText: "向量" }).waitFor();

    const saving = page.waitForEvent("download");
    await bench.getByRole("button", { name: "Save" }).click();
    assert.equal(readFileSync(await (await saving).path(), "utf8"), text);
    page.on("dialog", (dialog) => dialog.accept());
    await bench.getByRole("button", { name: "Reset", exact: true }).click();
    await page.reload();
    await answered(bench);
    assert.doesNotMatch(await reportOf(bench), /向量/);
  }));

test("a damaged link says so, on a page that fits a phone", () =>
  inSandbox(
    async (_, page) => {
      assert.match(await page.getByRole("alert").innerText(), /link is damaged/);
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
      );
    },
    "#work=eJyrVioo",
    PHONE,
  ));

test("the whole site is under 3 MB compressed", (context) => {
  const files = readdirSync(siteFolder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const sizes = files.map(
    ({ parentPath, path, name }) => gzipSync(readFileSync(join(parentPath ?? path, name))).length,
  );
  const bytes = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes < MOST_COMPRESSED_BYTES);
});

test("WebAssembly gives the native bits, cycles and findings for every shipped program", (context) =>
  inSandbox(async (_, page) => {
    const { programs } = JSON.parse(vusim(["programs", "--json"]));
    const names = programs
      .map(({ name }) => name)
      .filter(
        (name) => !name.startsWith("measured/") && !/^\.(source|operator)/m.test(shipped(name)),
      );
    assert.ok(names.length > 100);
    context.diagnostic(`${names.length} programs`);
    const worker = await page.evaluateHandle(async () => {
      const made = new Worker("worker.js", { type: "module" });
      await new Promise((ready) => (made.onmessage = ready));
      return made;
    });
    for (const name of names) {
      const { files, ...report } = await worker.evaluate(record, shipped(name));
      const native = runNatively(shipped(name), Object.keys(files));
      assert.deepEqual(report, native.report, name);
      assert.deepEqual(files, native.files, name);
    }
  }));

/** Runs in the page. Gives the run's JSON, and a digest of each buffer that it returns. */
async function record(worker, text) {
  worker.postMessage({ call: "record", files: { "p.vasm": text }, args: ["p.vasm", "outputs"] });
  const { data } = await new Promise((answer) => (worker.onmessage = answer));
  for (const [name, bytes] of Object.entries(data.files)) {
    data.files[name] = [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))].join();
  }
  return data;
}

function runNatively(text, fileNames) {
  writeFileSync(join(folder, "p.vasm"), text);
  const outputs = fileNames.flatMap((file) => ["--out", `${parse(file).name}=${file}`]);
  const { stdout } = spawnSync(process.env.VUSIM, ["run", "p.vasm", "--json", ...outputs], {
    cwd: folder,
    maxBuffer: Infinity,
  });
  const digest = (file) =>
    [
      ...createHash("sha256")
        .update(readFileSync(join(folder, file)))
        .digest(),
    ].join();
  return {
    report: JSON.parse(stdout),
    files: Object.fromEntries(fileNames.map((file) => [file, digest(file)])),
  };
}
