// Serves the folder that tools/playground.sh wrote, from a subfolder as a web host might.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after } from "node:test";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".wasm": "application/wasm",
};

export const siteFolder = process.env.PLAYGROUND;

const server = createServer(async ({ url }, response) => {
  const content = await readFile(join(siteFolder, basename(url))).catch(() => null);
  const isThere = content && url.startsWith("/course/");
  response.writeHead(isThere ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" });
  response.end(content);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
server.unref();
after(() => server.close());

export const site = `http://127.0.0.1:${server.address().port}/course/`;

/** Waits until a workbench has answered its last edit. */
export async function answered(bench) {
  await bench.locator('.report[aria-busy="false"]').waitFor();
  await bench.locator('.grade[aria-busy="true"]').waitFor({ state: "detached" });
}

export async function replaceText(bench, text, editor = 0) {
  await bench.locator(".cm-content").nth(editor).press("ControlOrMeta+a");
  await bench.page().keyboard.insertText(text);
  await answered(bench);
}
