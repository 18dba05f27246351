// The Build page's editor: a toolbar, the canvas or the tables, and a status line. Python owns the graph.
import { html, keep } from "../web/dom.js";
import { Canvas } from "./editor-canvas.js";
import { button } from "./editor-fields.js";
import { documentOutbox } from "./editor-outbox.js";
import { Tables } from "./editor-table.js";
/** @import { Send } from "../web/dom.js" */
/** @import { Ends, Model } from "./editor-outbox.js" */
/** @import { CanvasPlan } from "./editor-scene.js" */

/**
 * @typedef {Model & { plans: CanvasPlan[], mode: "draw" | "table", can: { undo: boolean, redo: boolean },
 *   sender: string, done: number, refusal: string }} EditorData
 */

export class Editor {
  /** @type {Send} */ send;
  /** @type {EditorData} */ data;
  /** @type {Model} */ model;

  constructor(root) {
    this.root = root;
    this.outbox = documentOutbox();
    this.outbox.editor = this;
    this.views = { draw: new Canvas(this), table: new Tables(this) };
    const tool = (text, kind, title) => button(text, () => this.edit(kind), { title });
    this.travels = { undo: tool("Undo", "undo", "Ctrl+Z"), redo: tool("Redo", "redo", "Ctrl+Shift+Z") };
    this.status = html("p", { class: "status", role: "status" });
    const toolbar = html(
      "div",
      { class: "bar tools" },
      button("Add node", () => this.addNode()),
      tool("Tidy", "tidy", "Put causes above their effects"),
      tool("Clear", "clear", "Start again from one node"),
      Object.values(this.travels),
      button("Export", () => this.send("save", true), { title: "Zoom into the graph, or save it and its tables" }),
    );
    const views = Object.values(this.views).map((view) => view.element);
    root.append(html("div", { class: "card editor" }, toolbar, this.status, views));
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.shortcut(event), { signal: this.listening.signal });
  }

  /** @param {EditorData} data */
  update(data) {
    this.data = data;
    this.outbox.acknowledge(data);
    this.show();
  }

  /** @param {string} kind @param {...unknown} values */
  edit(kind, ...values) {
    // The selection is a node's number, which after these may be another node's.
    if (["delete_node", "clear"].includes(kind)) Object.assign(this.views.draw, { selected: null, link: null });
    this.outbox.add(kind, values);
    this.show();
  }

  addNode(...place) {
    this.views.draw.selected = String(this.model.nodes.length);
    this.edit("add_node", ...place);
  }

  /** @param {Ends} edge */
  ends({ from, to }) {
    return [this.model.nodes[from].name, this.model.nodes[to].name];
  }

  show() {
    const waiting = this.outbox.edits.length > 0;
    this.model = this.outbox.preview(this.data);
    this.root.ariaBusy = waiting;
    for (const [kind, tool] of Object.entries(this.travels)) tool.disabled = !waiting && !this.data.can[kind];
    for (const [mode, view] of Object.entries(this.views)) view.element.hidden = mode !== this.data.mode;
    this.views[this.data.mode].show();
    this.showStatus();
  }

  showStatus() {
    const { mode, sender, refusal } = this.data;
    const view = this.views[mode];
    const refused = Boolean(refusal) && sender === this.outbox.sender && !("link" in view && view.link);
    const text = refused ? `Not changed. ${refusal}` : view.hint;
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.classList.toggle("refused", refused);
  }

  shortcut(event) {
    const kind = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
    const [target] = event.composedPath();
    // Text that is still being typed keeps the browser's own undo.
    const typing = target.matches("input, textarea") && target.typing !== false;
    if (!kind || !(event.ctrlKey || event.metaKey) || typing) return;
    event.preventDefault();
    this.edit(kind);
  }

  close() {
    this.listening.abort();
    this.outbox.leftBy(this);
    // A field that is removed while the user types in it does not lose the focus in every browser.
    for (const field of this.root.querySelectorAll("input")) field.dispatchEvent(new Event("blur"));
    this.views.draw.resizes.disconnect();
  }
}

export default keep(Editor);
