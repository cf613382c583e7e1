// Light or dark: the system's choice, until the reader makes one for all pages.
import { button } from "./dom.js";
import { recall, remember } from "./storage.js";

export function themeButton() {
  const { dataset } = document.documentElement;
  const chosen = recall("theme");
  if (chosen) dataset.theme = chosen;
  return button("◐", "Switch light and dark", () => {
    const dark = dataset.theme
      ? dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    remember("theme", dataset.theme);
  });
}
