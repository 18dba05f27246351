// Shows markup that dagviz.figures has built and escaped, reports clicks on [data-pick], and gives
// each graph, chart and table a save button.
import { html, keep } from "./dom.js";
import { saveImage } from "./picture-file.js";
import { freeCorner, saveButton } from "./picture-save.js";
/** @import { Send } from "./dom.js" */

const SAVABLE = "[data-save], svg[viewBox]:not(svg svg)";
const SAVE_LABELS = {
  graph: "Save the graph",
  "large-graph": "Zoom or save the graph",
  table: "Save the table",
  chart: "Save the chart as an image",
};

class Picture {
  /** @type {Send} */ send;
  /** @type {{ corner: Element, button: HTMLButtonElement }[]} */ saves = [];

  constructor(root) {
    this.root = root;
    this.resizes = new ResizeObserver(() => this.placeSaves());
    root.onclick = root.onkeydown = (event) => {
      const picked = event.target.closest("[data-pick]");
      if (!picked || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      this.send("pick", picked.dataset.pick);
    };
  }

  close() {
    this.resizes.disconnect();
  }

  /** @param {{ markup: string, name: string }} data */
  update({ markup, name }) {
    if (this.markup === markup) return;
    const focused = this.root.getRootNode().activeElement?.dataset?.pick;
    this.root.innerHTML = this.markup = markup;
    this.widenGalleries();
    this.addSaves(name);
    if (focused !== undefined) {
      const picks = [...this.root.querySelectorAll("[data-pick]")];
      (picks.find((pick) => pick.dataset.pick === focused) ?? picks[0])?.focus({ preventScroll: true });
    }
  }

  // A grid that wraps cannot take its columns' width from its content.
  widenGalleries() {
    for (const gallery of this.root.querySelectorAll(".gallery")) {
      const widths = [...gallery.querySelectorAll("svg.sized")].map((graph) => graph.viewBox.baseVal.width);
      gallery.style.setProperty("--widest-graph", Math.max(0, ...widths));
    }
  }

  // In a layer of their own: a card may itself be a button, and the layout must not feel them.
  addSaves(name) {
    const figures = [...this.root.querySelectorAll(SAVABLE)];
    this.resizes.disconnect();
    this.saves = figures.map((figure, index) => {
      const { save: kind = "chart", ticket } = figure.dataset;
      const card = figure.closest(".card");
      const framed = card?.querySelectorAll(SAVABLE).length === 1 && !card.matches(".described");
      const owner = framed ? card : (figure.closest(".scroll") ?? figure);
      const label = SAVE_LABELS[kind] + (figures.length > 1 ? ` (${index + 1} of ${figures.length})` : "");
      const save = () => (ticket ? this.send("save", ticket) : saveImage(figure, name));
      // One that is always in sight stays clear of the card's title.
      const corner = kind === "large-graph" ? figure : owner;
      this.resizes.observe(corner.closest("svg")?.parentElement ?? corner);
      return { corner, button: saveButton(owner, label, save, kind) };
    });
    this.layer = html("div", { class: "saves" }, this.saves.map(({ button }) => button));
    this.root.append(this.layer);
    this.resizes.observe(this.root);
  }

  placeSaves() {
    const layer = this.layer.getBoundingClientRect();
    const places = this.saves.map(({ corner, button }) => freeCorner(corner, button));
    this.saves.forEach(({ button }, index) => {
      button.style.top = `${places[index].top - layer.top}px`;
      button.style.right = `${Math.max(0, layer.right - places[index].right)}px`;
    });
  }
}

export default keep(Picture);
