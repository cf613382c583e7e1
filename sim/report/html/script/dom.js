// Building elements. Children that are strings become text nodes, so data is never parsed as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const isAbsent = (value) => value === undefined || value === null || value === false;

/** Replaces an element's children. Arrays are flattened and absent children are skipped. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => !isAbsent(child)));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (!isAbsent(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** An attribute whose value is a function is a listener for the event of that name. */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export const classes = (...names) => names.filter(Boolean).join(" ");

export function button(label, title, click) {
  return html("button", { type: "button", title, "aria-label": title, click }, label);
}

/** A key listener that runs `actions[key]`, where a key may be written "Shift+ArrowLeft". */
export function keyMap(actions) {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = (event.shiftKey && actions[`Shift+${event.key}`]) || actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
}

const undrawn = [];

/** Calls `draw(width)` once the element has a width, and whenever that changes. */
export function onWidth(element, draw) {
  let drawn = 0;
  const update = () => {
    if (element.clientWidth === drawn || element.clientWidth === 0) return;
    drawn = element.clientWidth;
    draw(drawn);
  };
  new ResizeObserver(() => requestAnimationFrame(update)).observe(element);
  undrawn.push(update);
}

/** Does now what `onWidth` would do in the next frame, so that new figures do not flicker. */
export function drawAtOnce() {
  for (const update of undrawn.splice(0)) update();
}

/** Scrolls a box, but never the page, until the part from `top` to `bottom` shows. */
export function scrollWithin(box, top, bottom) {
  if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) {
    box.scrollTop = top - box.clientHeight / 3;
  }
}
