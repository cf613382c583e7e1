// Starts a page: its theme, and every figure from the data inside it.
import { causePatterns } from "./causes.js";
import { drawFigures } from "./figures.js";
import { themeButton } from "./theme.js";

document.body.append(causePatterns());
document.querySelector("body > header").append(themeButton());
drawFigures(document);
