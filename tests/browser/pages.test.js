import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clipped, folder, makePage, settle, visit, vusim } from "./harness.js";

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
        assert.deepEqual(await clipped(page), []);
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
    await page.locator('.line[data-line="7"]').click();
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

test("a sweep's plot zooms, changes its scale and hides a series", () =>
  visit(makePage(["compare", ...SUMS, "-D", "N=8:512:8"]).path, async (page) => {
    const plot = page.locator(".plot");
    const curve = () => plot.locator(".curve").first().getAttribute("d");
    const points = async () => (await curve()).match(/[ML]/g).length;
    const [whole, all] = [await curve(), await points()];
    await page.getByRole("button", { name: "log cycles" }).click();
    assert.notEqual(await curve(), whole);
    await page.getByRole("button", { name: "log cycles" }).click();

    const { x, y, width } = await plot.boundingBox();
    await page.mouse.move(x + width / 2, y + 99);
    await page.mouse.down();
    await page.mouse.move(x + (3 * width) / 4, y + 99);
    await page.mouse.up();
    assert.ok((await points()) < all / 3);
    await plot.press("0");
    assert.equal(await curve(), whole);
    await page.getByRole("button", { name: "Zoom the plot in" }).click();
    assert.equal(await points(), all / 2);

    const entries = await page.locator(".legend button").all();
    await entries[0].click();
    assert.equal(await plot.locator(".curve").count(), SUMS.length - 1);
    for (const entry of entries.slice(1)) await entry.click();
    assert.match(await status(page), /^Nothing is left/);
    await plot.hover();
  }));

test("a sweep's headline has its ties, close calls and drop-outs", async () => {
  const twin = join(folder, "twin.vasm");
  copyFileSync(SUMS[0], twin);
  const headline = async (...args) => {
    let text;
    await visit(makePage(["compare", ...args]).path, async (page) => {
      text = await page.locator(".callout:not(.caution)").first().innerText();
    });
    return text;
  };
  const tied = await headline(SUMS[0], twin, SUMS[1], "-D", "N=256,512,1024");
  assert.match(tied, /block_whole and twin \(a tie\) for N = 256 to 512/);
  assert.match(tied, /twin drops out for N = 1024 \(its .require refuses\)/);
  assert.match(await headline(SUMS[1], SUMS[2], "-D", "N=248,256"), /too close to call/);
});

test("a run opens on the core and the line that its headline is about", async () => {
  const { path, json } = makePage(["run", "sum/cores_atomic"]);
  assert.notEqual(json.last_core, 0);
  await visit(path, async (page) => {
    const menu = page.getByLabel("Cores shown");
    assert.equal(await menu.inputValue(), String(json.last_core));
    const [, line] = (await page.locator(".callout").innerText()).match(/most at line (\d+)/);
    assert.equal(await page.locator(".line:has(mark)").getAttribute("data-line"), line);

    await menu.selectOption("7");
    await page.locator(`.line[data-line="${line}"]`).click();
    await page.getByRole("button", { name: "Next instruction" }).click();
    await page.locator(".scroller").press("ArrowRight");
    assert.equal(await menu.inputValue(), "7");
    assert.match(await status(page), /^Core 7, /);
  });
});

test("a kernel's own C++ has a colour of its own, and none of its lines is greyed", () =>
  visit(makePage(["run", "ascendc/rms_norm"]).path, async (page) => {
    await clickBar(page, /^cpp 1,000/);
    assert.match(await status(page), /1,000 cycles of C\+\+/);
    assert.match(
      await page.locator(".cause-chart .split").first().getAttribute("aria-label"),
      /cpp/,
    );
    assert.equal(await page.locator(".not-run").count(), 0);
  }));

test("arrow keys leave the zoom alone, and move among repeats", () =>
  visit(makePage(["run", fixture("tiles"), "-D", "TILES=40"]).path, async (page) => {
    const whole = await ticks(page);
    await page.locator(".scroller").press("ArrowRight");
    assert.match(await status(page), /cycles 0 to 1/);
    assert.deepEqual(await ticks(page), whole);

    await page.locator('.line[data-line="23"]').click();
    await page.getByRole("button", { name: "repeat 0", exact: true }).press("ArrowRight");
    assert.equal(await page.locator('.repeats [aria-pressed="true"]:focus').innerText(), "1");
  }));

test("a run that stops early has its source, with the finding at its line", () =>
  visit(makePage(["run", fixture("illegal")], 1).path, async (page) => {
    assert.match(await page.locator('.line[data-line="4"] .finding.error').innerText(), /range/);
  }));

test("a syntax error takes the place of the old page, but of no other file", async () => {
  const [broken, notes] = [join(folder, "broken.vasm"), join(folder, "notes.html")];
  writeFileSync(broken, "Abs z,, x\n");
  writeFileSync(notes, "mine");
  for (const command of ["run", "compare"]) {
    const { path } = makePage([command, fixture("sum")]);
    for (const target of [path, notes]) vusim([command, broken, "--html", target], 2);
    await visit(path, async (page) => {
      assert.match(await page.locator(".finding.error").innerText(), /syntax/);
      assert.equal(await page.locator(".timeline").count(), 0);
    });
  }
  assert.equal(readFileSync(notes, "utf8"), "mine");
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

test("the button switches between light and dark, which outlasts a reload", () =>
  visit(makePage(["run", fixture("sum")]).path, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(255, 255, 255)");
    await page.getByRole("button", { name: "Switch light and dark" }).click();
    assert.equal(await background(), "rgb(20, 23, 28)");
    await page.reload();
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
