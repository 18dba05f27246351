// Builds elements. Children that are strings become text, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: object, ...children: unknown[]) => HTMLElementTagNameMap[Tag]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes?: object, ...children: unknown[]) => SVGElementTagNameMap[Tag]} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// base.css reads the size, to keep a figure's type legible.
/** @param {SVGSVGElement} canvas @param {number[]} box */
export function setViewBox(canvas, box) {
  canvas.setAttribute("viewBox", box.join(" "));
  canvas.style.setProperty("--width", String(box[2]));
  canvas.style.setProperty("--height", String(box[3]));
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} value */
export function short(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replaceAll("-", "−");
}

/** @typedef {(trigger: string, value: unknown) => void} Send Tells Python. `keep` gives one to each view. */

// One instance of `View` for each mounted component, kept across Streamlit's reruns.
/** @param {new (root: HTMLElement) => { send: Send, update(data: any): void, close?(): void }} View */
export function keep(View) {
  return (component) => {
    const root = component.parentElement.querySelector(".root");
    root.view ??= new View(root);
    root.view.send = component.setTriggerValue;
    root.view.update(component.data[0]);
    return () => {
      // Streamlit also calls this for an update that a newer one overtook, while the component lives on.
      if (root.isConnected) return;
      root.view?.close?.();
      root.view = null;
      root.replaceChildren();
    };
  };
}
