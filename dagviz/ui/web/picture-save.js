// The button that saves a graph, a chart or a table. It shows while the pointer is on its owner.
import { html } from "./dom.js";

/** @param {Element} owner @param {string} label @param {() => void} onclick */
export function saveButton(owner, label, onclick, kind = "") {
  const button = html("button", { type: "button", class: `save ${kind}`, "aria-label": label, title: label, onclick });
  owner.addEventListener("pointerenter", () => button.classList.add("near"));
  owner.addEventListener("pointerleave", () => button.classList.remove("near"));
  return button;
}
