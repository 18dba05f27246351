// Edits that Python has not yet acknowledged, and the model as it will look if they are accepted.
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 4000;

/**
 * @typedef {{ name: string, noise: number, place: number[], hidden?: boolean, planned?: number, plannedPlace?: number[] }} ModelNode
 * @typedef {{ from: number, to: number }} Ends
 * @typedef {Ends & { weight: number, waiting?: boolean }} ModelEdge
 * @typedef {{ nodes: ModelNode[], edges: ModelEdge[], emptiest: number[] }} Model
 * @typedef {{ number: number, kind: string, values: any[] }} Edit
 */

/** @param {Ends} edge @param {number} a @param {number} b */
export const joins = (edge, a, b) => (edge.from === a && edge.to === b) || (edge.from === b && edge.to === a);

// Only a guess, so that the next gesture need not wait. Python's answer replaces it.
/** @param {Model} model @param {Edit} edit */
function foresee(model, { kind, values }) {
  const { nodes, edges } = model;
  const index = (name) => nodes.findIndex((node) => node.name === name);
  const [a, b, c, d] = values.map(index);
  const edge = edges.find(({ from, to }) => from === a && to === b);
  const typed = Number(values.at(-1));
  const usable = Number.isFinite(typed) && typed !== 0;
  const othersObserved = nodes.some((node, other) => other !== a && !node.hidden);
  if (kind === "clear") {
    Object.assign(model, { nodes: [{ name: "X1", noise: 1, place: [0.5, 0] }], edges: [] });
  } else if (kind === "add_node") {
    let number = 1;
    while (index(`X${number}`) >= 0) number++;
    nodes.push({ name: `X${number}`, noise: 1, place: values[0] ?? model.emptiest });
  } else if (!nodes[a]) return;
  else if (kind === "move_node") nodes[a].place = values[1];
  else if (kind === "set_noise" && usable) nodes[a].noise = typed;
  else if (kind === "set_hidden" && othersObserved) nodes[a].hidden = values[1];
  else if (kind === "rename_node" && values[1].trim() && index(values[1].trim()) < 0) nodes[a].name = values[1].trim();
  else if (kind === "delete_node" && othersObserved) {
    nodes.splice(a, 1);
    model.edges = edges
      .filter(({ from, to }) => from !== a && to !== a)
      .map(({ from, to, ...rest }) => ({ ...rest, from: from - Number(from > a), to: to - Number(to > a) }));
  } else if (kind === "add_edge" && usable && nodes[b] && a !== b && !edges.some((other) => joins(other, a, b))) {
    edges.push({ from: a, to: b, weight: typed, waiting: true });
  } else if (!edge) return;
  else if (kind === "set_weight" && usable) edge.weight = typed;
  else if (kind === "delete_edge") edges.splice(edges.indexOf(edge), 1);
  else if (kind === "move_edge" && nodes[c] && nodes[d] && c !== d) {
    if (!edges.some((other) => other !== edge && joins(other, c, d))) Object.assign(edge, { from: c, to: d, waiting: true });
  }
}

// It outlives the editor: edits that still wait when the user leaves Build go by way of web/address.js.
export class Outbox {
  sender = Math.random().toString(36).slice(2);
  count = 0;
  /** @type {Edit[]} */ edits = [];
  /** @type {{ send: import("../web/dom.js").Send }} */ editor = null;

  add(kind, values) {
    this.edits.push({ number: ++this.count, kind, values });
    this.post(FIRST_RETRY_MS);
  }

  post(patience) {
    clearTimeout(this.retry);
    if (!this.edits.length) return;
    const carrier = this.editor ?? /** @type {{ dagvizTab?: Outbox["editor"] }} */ (window).dagvizTab;
    carrier.send("edits", { sender: this.sender, edits: [...this.edits] });
    this.retry = setTimeout(() => this.post(Math.min(2 * patience, LONGEST_RETRY_MS)), patience);
  }

  /** @param {{ sender: string, done: number }} answer */
  acknowledge({ sender, done }) {
    if (sender === this.sender) this.edits = this.edits.filter((edit) => edit.number > done);
  }

  /** @param {Model} model @returns {Model} */
  preview({ nodes, edges, emptiest }) {
    const model = structuredClone({ nodes, edges, emptiest });
    model.nodes.forEach((node, planned) => Object.assign(node, { planned, plannedPlace: node.place }));
    for (const edit of this.edits) foresee(model, edit);
    return model;
  }

  leftBy(editor) {
    if (this.editor !== editor) return;
    this.editor = null;
    this.post(FIRST_RETRY_MS);
  }
}

export const documentOutbox = () => (/** @type {{ dagvizOutbox?: Outbox }} */ (window).dagvizOutbox ??= new Outbox());
