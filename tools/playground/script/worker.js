// The simulator's thread. It says when it is ready, and then answers each request of simulator.js.
import loadVusim from "vusim";

/**
 * @typedef {object} Request
 * @property {"show" | "mark" | "record"} call A function of answers.h.
 * @property {Record<string, string>} files The texts of the programs that `args` name.
 * @property {(string | string[] | number)[]} args
 */

const OUTPUTS = "outputs"; // the folder whose files go back with an answer

function ask(vusim, call, args) {
  const words = args.map((arg) => (Array.isArray(arg) ? arg.join("\n") : arg));
  const types = words.map((word) => typeof word);
  return JSON.parse(vusim.ccall(`vusim_${call}`, "string", types, words));
}

function takeOutputs({ FS }) {
  const names = FS.readdir(OUTPUTS).filter((name) => !name.startsWith("."));
  const outputs = names.map((name) => [name, FS.readFile(`${OUTPUTS}/${name}`)]);
  for (const name of names) FS.unlink(`${OUTPUTS}/${name}`);
  return Object.fromEntries(outputs);
}

// What it would print, a lack of memory, is also thrown, and the page tells of that.
const simulator = await loadVusim({ printErr: () => {} });
simulator.FS.mkdir(OUTPUTS);

/** @param {MessageEvent<Request>} event */
self.onmessage = ({ data: { call, files, args } }) => {
  for (const [name, text] of Object.entries(files)) simulator.FS.writeFile(name, text);
  self.postMessage({ ...ask(simulator, call, args), files: takeOutputs(simulator) });
};
self.postMessage(ask(simulator, "vocabulary", []));
