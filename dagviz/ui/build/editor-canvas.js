// The drawing surface: pointer and keyboard gestures, and an inspector for the selection.
import { clamp, html } from "../web/dom.js";
import { button, edgeFields, nodeFields } from "./editor-fields.js";
import { Scene, edgeItem } from "./editor-scene.js";
import { graphCanvas } from "../web/graph.js";
/** @import { Ellipse, Point } from "../web/graph.js" */
/** @import { Editor } from "./editor.js" */
/** @import { ModelNode } from "./editor-outbox.js" */
/** @import { Link } from "./editor-scene.js" */

const DRAG_DISTANCE = 4;
const NARROW_PIXELS = 560;
const NUDGES = { ArrowLeft: [-0.05, 0], ArrowRight: [0.05, 0], ArrowUp: [0, -0.05], ArrowDown: [0, 0.05] };

export class Canvas {
  /** @type {string | null} */ selected = null;
  /** @type {Link | null} */ link = null; // the edge being drawn
  /** @type {{ node: number, start: Point, place: number[], moved?: boolean, origin?: Ellipse } | null} */
  drag = null; // the press under way

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.surface = graphCanvas({
      class: "dag surface",
      role: "application",
      "aria-label": "Graph editor",
      tabindex: -1,
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => this.abandon(),
      ondblclick: (event) => this.doubleClick(event),
      onkeydown: (event) => this.key(event),
    });
    this.surface.addEventListener("focusin", ({ target }) => {
      const { item } = /** @type {Element} */ (target).dataset;
      if (item) this.select(item);
    });
    this.element = html("div", { class: "canvas" }, this.buildInspector(), this.surface);
    this.resizes = new ResizeObserver(() => this.element.hidden || this.show());
    this.resizes.observe(this.surface);
  }

  buildInspector() {
    const [node, edge] = [nodeFields(this.editor), edgeFields(this.editor)];
    const labelled = (text, input) => html("label", {}, text, input);
    const bar = (...children) => html("div", { class: "bar" }, children);
    const connect = button("Edge to…", () => this.beginLink());
    edge.reverse.textContent = "⇄ Reverse";
    this.edgeName = html("strong");
    this.fields = { node, edge };
    this.bars = {
      node: bar(labelled("Name", node.name), labelled("Hidden", node.hidden), labelled("Noise variance ω", node.noise), connect, node.remove),
      edge: bar(this.edgeName, labelled("Weight", edge.weight), edge.reverse, edge.remove),
      none: bar(html("span", { class: "quiet" }, "Click a node or an edge to change or delete it.")),
    };
    return html("div", { class: "inspector" }, Object.values(this.bars));
  }

  /** @returns {ModelNode | undefined} */
  get node() {
    return this.editor.model.nodes[this.selected];
  }

  get edge() {
    return this.editor.model.edges.find((edge) => edgeItem(edge) === this.selected);
  }

  get hint() {
    if (this.link) return "Now pick the node that the edge points to: click it, or Tab to it and press Enter. Esc cancels.";
    if (this.byKeyboard && this.node) return "Arrow keys move the node, E starts an edge, H hides or unhides it, Enter edits it, and Delete removes it.";
    if (this.byKeyboard && this.edge) return "R reverses the edge, Enter edits its weight, and Delete removes it.";
    return "To add an edge, drag a green handle to another node. To add a node, double-click. Drag a node to move it.";
  }

  show() {
    const { nodes, edges } = this.editor.model;
    if (!nodes[this.link?.from]) this.link = null;
    if (!nodes[this.drag?.node]) this.drag = null;
    const placed = nodes.map((node, index) => (index === this.drag?.node ? { ...node, place: this.drag.place } : node));
    const { plans } = this.editor.data;
    const plan = this.element.clientWidth < NARROW_PIXELS ? plans.at(-1) : plans[0];
    this.scene = new Scene(placed, plan);
    const focused = this.surface.contains(this.surface.getRootNode().activeElement);
    this.surface.setAttribute("viewBox", `0 0 ${plan.size.join(" ")}`);
    const [width, height] = plan.size;
    this.surface.style.cssText = `aspect-ratio: ${width} / ${height}; --width: ${width}; --height: ${height}`;
    this.surface.replaceChildren(...this.scene.shapes(edges, this.selected, this.link));
    if (focused) this.focus();
    this.inspect();
  }

  focus() {
    (this.surface.querySelector(`[data-item="${this.selected}"]`) ?? this.surface).focus({ preventScroll: true });
  }

  select(item) {
    this.selected = item;
    for (const shape of this.surface.querySelectorAll("[data-item]")) shape.ariaPressed = String(shape.dataset.item === item);
    this.inspect();
  }

  inspect() {
    const { node, edge } = this;
    const kind = node ? "node" : edge ? "edge" : "none";
    for (const [name, bar] of Object.entries(this.bars)) bar.hidden = name !== kind;
    this.fields[kind]?.show(node ?? edge);
    if (edge) this.edgeName.textContent = this.editor.ends(edge).join(" → ");
    this.editor.showStatus();
  }

  point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.surface.getScreenCTM().inverse());
    return [x, y];
  }

  press(event) {
    if (event.button || !event.isPrimary) return;
    const item = event.target.closest("[data-item]")?.dataset.item ?? null;
    const onHandle = event.target.closest(".handle");
    event.preventDefault();
    // Taking the focus first commits text in the inspector to the old selection.
    this.surface.focus({ preventScroll: true });
    this.surface.setPointerCapture(event.pointerId);
    this.byKeyboard = false;
    if (this.link) return this.endLink(this.scene.nodeAt(this.point(event)));
    this.select(item);
    if (this.node) this.drag = { node: Number(item), start: this.point(event), place: this.node.place };
    if (onHandle) this.beginLink();
    this.focus();
  }

  move(event) {
    const { drag, link } = this;
    if (!event.isPrimary || !(drag || link)) return;
    const point = this.point(event);
    if (drag) {
      const shift = point.map((value, axis) => value - drag.start[axis]);
      drag.moved ||= Math.hypot(...shift) > DRAG_DISTANCE;
      if (!drag.moved) return;
      const { x, y } = (drag.origin ??= this.scene.nodes[drag.node]);
      if (!link) drag.place = this.scene.placeOf([x + shift[0], y + shift[1]]);
    }
    if (link) link.point = point;
    this.show();
  }

  release(event) {
    if (!event.isPrimary) return;
    const { drag } = this;
    this.drag = null;
    if (!drag?.moved) return;
    if (this.link) this.endLink(this.scene.nodeAt(this.point(event)));
    else this.editor.edit("move_node", this.editor.model.nodes[drag.node].name, drag.place);
  }

  doubleClick(event) {
    if (this.selected === null) this.editor.addNode(this.scene.placeOf(this.point(event)));
    else this.enterInspector();
  }

  enterInspector() {
    const input = this.node ? this.fields.node.name : this.fields.edge.weight;
    input.focus();
    input.select();
  }

  beginLink() {
    this.link = { from: Number(this.selected) };
    this.focus();
    this.editor.showStatus();
  }

  endLink(to) {
    const { from } = this.link;
    if (to < 0 || to === from) return this.abandon();
    this.link = null;
    this.selected = edgeItem({ from, to });
    this.editor.edit("add_edge", ...this.editor.ends({ from, to }), 1);
  }

  abandon() {
    this.link = this.drag = null;
    this.show();
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { node, edge } = this;
    const { key } = event;
    this.byKeyboard = true;
    if (key === "Escape") this.abandon();
    else if (!node && !edge) return;
    else if (key === "Delete" || key === "Backspace") this.fields[node ? "node" : "edge"].remove.click();
    else if ((key === "Enter" || key === " ") && this.link) this.endLink(node ? Number(this.selected) : -1);
    else if (key === "Enter" || key === " ") this.enterInspector();
    else if (node && key.toLowerCase() === "e") this.beginLink();
    else if (node && key.toLowerCase() === "h") this.fields.node.hidden.click();
    else if (edge && key.toLowerCase() === "r") this.fields.edge.reverse.click();
    else if (node && NUDGES[key]) {
      this.editor.edit("move_node", node.name, node.place.map((share, axis) => clamp(share + NUDGES[key][axis], 0, 1)));
    } else return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has its own use for R
  }
}
