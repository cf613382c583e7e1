// What a reader makes in a workbench, and the texts in which it is kept and sent.

/**
 * @typedef {object} Work
 * @property {string[]} programs One, or two to compare.
 * @property {string[]} options NAME=VALUES, "--warm" and "--no-check".
 */

const MOST_PROGRAMS = 2;

/** @returns {Work | null} Null if the text is anything else. */
export function parseWork(text) {
  try {
    const { programs, options } = JSON.parse(text);
    const areTexts = (list) => list.every((item) => typeof item === "string");
    const fits = programs.length >= 1 && programs.length <= MOST_PROGRAMS;
    return fits && areTexts(programs) && areTexts(options) ? { programs, options } : null;
  } catch {
    return null;
  }
}

const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

/**
 * The work travels after the `#`, so no server sees it.
 * @param {Work} work
 */
export async function linkTo(work) {
  const packed = await through(
    JSON.stringify(work),
    new CompressionStream("deflate"),
  ).arrayBuffer();
  const letters = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte));
  const code = btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`playground.html#work=${code}`, location.href).href;
}

/** @returns {Promise<Work | null>} Null if the link was cut short or altered. */
export async function workOfLink(code) {
  try {
    const letters = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
    return parseWork(await through(packed, new DecompressionStream("deflate")).text());
  } catch {
    return null;
  }
}
