import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { clipped, folder, settle, visit, vusim } from "./harness.js";

const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };
const course = JSON.parse(vusim(["learn", "-o", folder, "--json"]));

test("the course's index links every lesson", () =>
  visit(course.index, async (page) => {
    const links = await page.locator(".contents a").all();
    const targets = await Promise.all(links.map((link) => link.getAttribute("href")));
    assert.deepEqual(
      targets,
      course.lessons.map((lesson) => lesson.page),
    );
  }));

for (const lesson of course.lessons) {
  test(`${lesson.page}: hides its answer until asked, then draws it to fit a phone`, () =>
    visit(
      join(folder, lesson.page),
      async (page) => {
        const answer = page.locator(".answer blockquote").first();
        assert.equal(await answer.isVisible(), false);
        assert.equal(await page.locator(".feedback:visible").count(), 0);

        await page.locator("label:has(.right) input").check();
        assert.match(await page.locator(".feedback:visible").innerText(), /^Yes\./);

        await page.locator(".answer > summary").press("Enter");
        await settle(page);
        assert.equal(await answer.isVisible(), true);
        assert.equal(await page.locator(".figure > script").count(), 0);
        assert.ok((await page.locator(".figure :is(svg, table):visible").count()) > 0);
        assert.doesNotMatch(await page.locator("main").innerText(), /\*\*|^@\w/m);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, PHONE.viewport.width);
        assert.deepEqual(await clipped(page), []);
      },
      PHONE,
    ));
}

test("a lesson shows an instruction's banks or its lanes, as its point needs", async () => {
  const shown = { "2-masks.html": "Lanes", "7-rows-columns.html": "Banks" };
  for (const [name, part] of Object.entries(shown)) {
    await visit(join(folder, name), async (page) => {
      await page.locator(".answer > summary").click();
      const figure = page.locator(".only-lanes, .only-banks").first();
      const titles = await figure.locator("summary:visible").allInnerTexts();
      assert.deepEqual(
        titles.map((title) => title.split(" ")[0]),
        [part],
      );
    });
  }
});

test("a listing numbers its lines as the findings do, even without its opening comment", () =>
  visit(join(folder, "9-bugs.html"), async (page) => {
    await page.locator(".answer > summary").click();
    const quoted = await page.locator(".finding.error > div").first().innerText();
    const [, file, line, text] = quoted.match(/^(.*):(\d+): (.*)/);
    const row = page
      .locator(`[data-program="${file}"]`)
      .first()
      .locator("pre span")
      .nth(line - 1);
    assert.equal((await row.textContent()).trim(), text.trim());
    const number = await row.evaluate((span) => getComputedStyle(span, "::before").content);
    assert.equal(number, "counter(line)");
  }));
