// The variables as chips, to drag or to move with the arrow keys. Reports the order as indices.
import { clamp, html, keep } from "../web/dom.js";
/** @import { Send } from "../web/dom.js" */

class OrderStrip {
  /** @type {Send} */ send;
  /** @type {HTMLButtonElement | null} */ held;

  constructor(root) {
    this.list = html("div", { class: "chips", role: "group", "aria-label": "The order, first to last" });
    this.list.onpointermove = (event) => this.drag(event);
    this.list.onlostpointercapture = () => this.drop();
    const hint = html("span", { class: "hint" }, "Drag to reorder,", html("br"), "or use ← →");
    root.append(html("div", { class: "strip" }, hint, this.list));
  }

  /** @param {{ names: string[], order: number[] }} data */
  update({ names, order }) {
    if (JSON.stringify(names) !== this.names) {
      this.names = JSON.stringify(names);
      this.chips = names.map((name, index) => this.chip(name, index));
      this.list.replaceChildren(...this.chips);
      this.held = this.awaited = null;
    }
    clearTimeout(this.timer);
    if (this.held) return;
    // An answer to an earlier move must not undo a later one, unless the later one is never answered.
    if (this.awaited && this.awaited !== String(order)) this.timer = setTimeout(() => this.accept(order), 3000);
    else this.accept(order);
  }

  accept(order) {
    if (this.held) return;
    this.awaited = null;
    this.settled = String(order);
    if (String(this.order()) !== this.settled) this.arrange(order);
  }

  chip(name, index) {
    const chip = html("button", { class: "chip", "data-index": index }, name);
    chip.onpointerdown = (event) => {
      if (event.button) return;
      this.held = chip;
      chip.classList.add("held");
      // The list captures the pointer, since a chip would lose it on being moved.
      this.list.setPointerCapture(event.pointerId);
    };
    chip.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (!step) return;
      event.preventDefault();
      this.move(chip, this.order().indexOf(index) + step);
      this.report();
    };
    return chip;
  }

  order() {
    return [...this.list.children].map((chip) => Number(chip.dataset.index));
  }

  /** @param {number[]} order */
  arrange(order) {
    const focused = this.list.getRootNode().activeElement;
    this.list.append(...order.map((index) => this.chips[index]));
    focused?.focus();
  }

  move(chip, place) {
    const index = Number(chip.dataset.index);
    const others = this.order().filter((other) => other !== index);
    others.splice(clamp(place, 0, others.length), 0, index);
    this.arrange(others);
  }

  /** @param {PointerEvent} event */
  drag({ clientX: x, clientY: y }) {
    if (!this.held) return;
    const chips = [...this.list.children];
    const boxes = chips.map((chip) => chip.getBoundingClientRect());
    const distances = boxes.map((box) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y));
    const nearest = distances.indexOf(Math.min(...distances));
    if (chips[nearest] !== this.held) this.move(this.held, nearest);
  }

  drop() {
    this.held?.classList.remove("held");
    this.held?.focus();
    this.held = null;
    this.report();
  }

  report() {
    const order = this.order();
    if (String(order) === this.settled) return;
    clearTimeout(this.timer);
    this.awaited = this.settled = String(order);
    this.send("reorder", order);
  }
}

export default keep(OrderStrip);
