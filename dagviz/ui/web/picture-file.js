// Saves an SVG element as an image file, as it looks on the page.
import { html, svg } from "./dom.js";

const SAVED_STYLES = [
  "fill", "fill-opacity", "opacity", "font-size", "font-weight", "paint-order",
  "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap",
];

// The style sheet stays behind, so its effect is written into the copy.
/** @param {SVGSVGElement} canvas @param {string} filename */
export function saveImage(canvas, filename) {
  const copy = /** @type {SVGSVGElement} */ (canvas.cloneNode(true));
  const originals = canvas.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((node, index) => {
    const style = getComputedStyle(originals[index]);
    node.setAttribute("style", SAVED_STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
  });
  const { x, y, width, height } = canvas.viewBox.baseVal;
  copy.prepend(svg("rect", { x, y, width, height, fill: getComputedStyle(canvas).getPropertyValue("--paper") }));
  copy.removeAttribute("style");
  for (const [name, value] of Object.entries({ width, height, "font-family": "sans-serif" })) copy.setAttribute(name, String(value));
  const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  const link = html("a", { href: URL.createObjectURL(file), download: `${filename}.svg` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
