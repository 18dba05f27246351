// Builds elements. Children that are strings become text, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// base.css reads the size, to keep a figure's type legible.
export function setViewBox(canvas, box) {
  canvas.setAttribute("viewBox", box.join(" "));
  canvas.style.setProperty("--width", box[2]);
  canvas.style.setProperty("--height", box[3]);
}

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function short(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replaceAll("-", "−");
}

// One instance of `View` for each mounted component, kept across Streamlit's reruns.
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
