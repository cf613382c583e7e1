import assert from "node:assert/strict";
import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, makePage, settle, visit } from "./harness.js";

const fixture = (name) => `tests/browser/programs/${name}.vasm`;
const SUMS = ["block_whole", "two_whole", "three_block"].map(
  (name) => `programs/sum256/${name}.vasm`,
);
const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };
const MOST_PAGE_BYTES = 10e6;

const selectedLine = (page) => page.locator('.line[aria-selected="true"] code').first().innerText();
const status = (page) => page.locator(".status").first().innerText();
const ticks = (page) => page.locator(".axis .tick").allTextContents();
const activeLanes = (page) => page.locator(".lane-table").first().locator("td.on").count();

async function clickBar(page, label) {
  const text = page.locator(".lanes .label", { hasText: label }).first();
  await text.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await text.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

const EVERY_KIND = {
  run: [["run", fixture("sum")]],
  "run on several cores": [["run", fixture("tiles")]],
  "run with findings": [["run", fixture("faulty")], 1],
  "run that cannot start": [["run", fixture("illegal")], 1],
  kernel: [["run", "ascendc/rms_norm"]],
  compare: [["compare", ...SUMS]],
  sweep: [["compare", ...SUMS, "-D", "N=64:512:64"]],
  tuning: [["tune", "sum/double_buffer", "--over", "TILE=100,4096", "--over", "BUFFERS=1:4"]],
  accuracy: [["accuracy"]],
  plan: [["plan", "sum", "f32", "4096"]],
  "dispatch table": [["plan", "sum", "f16", "64:1024:64"]],
};

for (const [kind, command] of Object.entries(EVERY_KIND)) {
  test(`${kind}: draws every figure and fits a phone`, () =>
    visit(
      makePage(...command).path,
      async (page) => {
        await page.evaluate(() => {
          for (const details of document.querySelectorAll("details")) details.open = true;
        });
        await settle(page);
        assert.equal(await page.locator(".figure > script").count(), 0);
        assert.ok((await page.locator("main").innerText()).length > 0);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, PHONE.viewport.width);
      },
      PHONE,
    ));
}

test("the timeline and the source select each other", () =>
  visit(makePage(["run", fixture("sum")]).path, async (page) => {
    await clickBar(page, "Whole");
    assert.match(await selectedLine(page), /^WholeReduceSum/);
    await clickBar(page, "barrier");
    assert.match(await selectedLine(page), /^PipeBarrier/);
    assert.match(await status(page), /barrier.*waits for BlockReduceSum \(line 10\)/);

    await page.mouse.move(0, 0);
    await page.locator('.line[data-line="13"]').click();
    assert.match(await status(page), /WholeReduceSum \(line 13\) works for 7 cycles/);
    assert.equal(await page.locator(".lanes .selected").count(), 1);
  }));

test("a kernel's page has its functions, its C++ lines and its lanes' values", () =>
  visit(makePage(["run", "ascendc/rms_norm", "-D", "N=64"]).path, async (page) => {
    assert.match(await page.locator(".data").first().innerText(), /Normalise/);
    assert.match(await selectedLine(page), /Cast\(dst, row/);
    const lane = page.locator(".lane-table").first().locator("td.on").first();
    assert.match(await lane.innerText(), /^-?0\.\d+/);
  }));

test("stepping changes the lanes, and the tree ends in the result", async () => {
  const { path, json } = makePage(["run", fixture("sum")]);
  await visit(path, async (page) => {
    assert.equal(await activeLanes(page), 64);
    await page.getByRole("button", { name: "repeat 3" }).click();
    assert.equal(await activeLanes(page), 8);
    for (let step = 0; step < 3; step++) {
      await page.getByRole("button", { name: "Next instruction" }).click();
    }
    assert.match(await selectedLine(page), /^WholeReduceSum/);
    assert.equal(await activeLanes(page), 25);
    const root = await page.locator(".tree td.changed").innerText();
    assert.equal(Math.fround(Number(root.replace("≈", ""))), json.outputs.z[0]);
  });
});

test("everything works from the keyboard", () =>
  visit(makePage(["run", fixture("sum")]).path, async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const tabTo = async (selector) => {
      const focused = page.locator(`${selector}:focus`);
      for (let stop = 0; stop < 20 && (await focused.count()) === 0; stop++) await press("Tab");
      assert.equal(await focused.count(), 1);
    };
    await tabTo(".scroller");
    await press("ArrowDown", "ArrowRight", "ArrowRight");
    assert.match(await selectedLine(page), /^BlockReduceSum/);
    const whole = await ticks(page);
    await press("+", "+");
    const zoomed = await ticks(page);
    assert.notDeepEqual(zoomed, whole);
    await press("Shift+ArrowRight");
    assert.notDeepEqual(await ticks(page), zoomed);
    await press("0");
    assert.deepEqual(await ticks(page), whole);

    await tabTo(".lines");
    await press("ArrowDown");
    assert.match(await selectedLine(page), /^PipeBarrier/);
    await tabTo(".stepper button");
    await press("ArrowRight", "ArrowRight");
    assert.match(await selectedLine(page), /^WholeReduceSum/);
  }));

test("markup in a comment or a path stays text", async () => {
  const program = join(folder, `<img src=x onerror="injected=1">.vasm`);
  copyFileSync(fixture("sum"), program);
  for (const command of [
    ["run", program],
    ["compare", program, fixture("sum")],
  ]) {
    await visit(makePage(command).path, async (page) => {
      assert.match(await selectedLine(page), /<\/script><img src=/);
      assert.match(await page.locator("body").innerText(), /<img src=x onerror="injected=1">/);
      assert.equal(await page.locator("img").count(), 0);
      assert.equal(await page.evaluate(() => window.injected), undefined);
    });
  }
});

test("findings stand at their lines, and colliding banks are marked", () =>
  visit(makePage(["run", fixture("faulty")], 1).path, async (page) => {
    const finding = page.locator('.line[data-line="8"] .finding.error');
    assert.match(await finding.innerText(), /missing-barrier/);
    assert.equal(await page.locator(".bank-table .collides").count(), 8);
  }));

test("each flag is an arrow, and a core can be picked", () =>
  visit(makePage(["run", fixture("tiles")]).path, async (page) => {
    const flagsPerCore = 4 * 4 + 4;
    assert.equal(await page.locator(".lanes path.arrow").count(), 2 * flagsPerCore);
    await page.getByLabel("Cores shown").selectOption("1");
    assert.equal(await page.locator(".lanes .lane").count(), 4);
    assert.equal(await page.locator(".lanes path.arrow").count(), flagsPerCore);
  }));

test("a comparison draws its programs on one scale", async () => {
  const { path, json } = makePage(["compare", ...SUMS]);
  const cycles = json.points[0].runs.map((run) => run.cycles).sort((a, b) => a - b);
  await visit(path, async (page) => {
    assert.match(await page.locator(".callout").innerText(), /^Fastest: block_whole/);
    const widths = await page
      .locator('.lane[data-pipe="V"] .idle')
      .evaluateAll((lanes) => lanes.map((lane) => lane.getBBox().width));
    const drawn = widths.map((width) => Math.round((width * cycles[0]) / widths[0]));
    assert.deepEqual(drawn, cycles);
    await page.getByRole("button", { name: "two_whole" }).click();
    assert.match(await selectedLine(page), /WholeReduceSum/);
  });
});

test("a sweep marks its crossovers and reads out its points", async () => {
  const { path, json } = makePage(["compare", ...SUMS, "-D", "N=8:1024:8"]);
  const winners = json.points.map((point) => point.best);
  const changes = winners.filter((best, index) => index > 0 && best !== winners[index - 1]);
  assert.ok(changes.length > 0);
  await visit(path, async (page) => {
    assert.equal(await page.locator(".plot .mark").count(), changes.length);
    await page.locator(".plot").focus();
    await page.keyboard.press("ArrowRight");
    assert.match(await status(page), /^N = 8: /);
  });
});

test("a plan's page shows the cycles that its JSON has", async () => {
  const { path, json } = makePage(["plan", "max", "f32", "8x200"]);
  await visit(path, async (page) => {
    const heading = await page.locator(".run-heading").first().textContent();
    assert.ok(heading.includes(`${json.cycles} cycles, the fewest`), heading);
  });
});

test("the accuracy page plots every case", async () => {
  const { path, json } = makePage(["accuracy"]);
  await visit(path, async (page) => {
    const outlines = await page
      .locator(".plot .markers")
      .evaluateAll((paths) => paths.map((markers) => markers.getAttribute("d")));
    assert.equal(outlines.join("").match(/M/g).length, json.cases.length);
  });
});

test("the button switches between light and dark", () =>
  visit(makePage(["run", fixture("sum")]).path, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(255, 255, 255)");
    await page.getByRole("button", { name: "Switch light and dark" }).click();
    assert.equal(await background(), "rgb(20, 23, 28)");
  }));

for (const cores of [1, 48]) {
  test(`a million instructions on ${cores} of the cores give a small page`, async () => {
    const shape = [`N_CORES=${cores}`, `TILES=${Math.ceil(1e6 / 11 / cores)}`, "TILE=64"];
    const { path, json } = makePage(["run", fixture("tiles"), ...shape.flatMap((d) => ["-D", d])]);
    assert.ok(json.instructions >= 1e6);
    assert.ok(statSync(path).size < MOST_PAGE_BYTES);
    await visit(path, async (page) => {
      assert.match(await page.locator(".summarised").innerText(), /^Summarised: /);
      if (cores > 1) await page.getByLabel("Cores shown").selectOption("all");
      assert.equal(await page.locator(".lanes .lane").count(), 4 * cores);
      await page.locator('.line[data-line="27"]').click();
      assert.match(await status(page), /DataCopy \(line 27\)/);
    });
  });
}
