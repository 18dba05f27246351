// The button that saves a graph, a chart or a table. It shows while the pointer is on its owner.
import { html } from "./dom.js";

/** @param {Element} owner @param {string} label @param {() => void} onclick */
export function saveButton(owner, label, onclick, kind = "") {
  const button = html("button", { type: "button", class: `save ${kind}`, "aria-label": label, title: label, onclick });
  owner.addEventListener("pointerenter", () => button.classList.add("near"));
  owner.addEventListener("pointerleave", () => button.classList.remove("near"));
  return button;
}

/** @param {Element} figure */
function textBoxes(figure) {
  const [texts, range, boxes] = [document.createTreeWalker(figure, NodeFilter.SHOW_TEXT), new Range(), []];
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    boxes.push(...range.getClientRects());
  }
  return boxes;
}

// The top right corner. A button that is always in sight takes the corner where it covers the least text:
// one of the figure's, or else one of the graph's inside it.
/** @param {Element} figure @param {HTMLElement} button */
export function freeCorner(figure, button) {
  const { width, height } = button.getBoundingClientRect();
  const frames = [figure, ...figure.querySelectorAll('[data-save="graph"]')].map((each) => each.getBoundingClientRect());
  const corners = frames.flatMap((frame) =>
    [frame.right - 2, frame.left + 2 + width].flatMap((right) =>
      [frame.top + 2, frame.bottom - 2 - height].map((top) => ({ top, right })),
    ),
  );
  if (!button.matches(".large-graph") && !matchMedia("(hover: none)").matches) return corners[0];
  const boxes = textBoxes(figure);
  const shared = (start, end, low, high) => Math.max(0, Math.min(end, high) - Math.max(start, low));
  const covered = corners.map(({ top, right }) =>
    boxes.reduce((sum, box) => sum + shared(right - width, right, box.left, box.right) * shared(top, top + height, box.top, box.bottom), 0),
  );
  return corners[covered.indexOf(Math.min(...covered))];
}
