// The model as two editable tables.
import { clamp, html } from "../web/dom.js";
import { button, edgeFields, nodeFields } from "./editor-fields.js";
/** @import { Editor } from "./editor.js" */

const PAGE_ROWS = 50;

class EditableRows {
  rows = [];
  page = 0;

  constructor(caption, columns, makeFields, footer) {
    this.parts = Object.keys(columns);
    this.makeFields = makeFields;
    this.body = html("tbody");
    this.range = html("span");
    const turn = (text, step) => button(text, () => this.show(this.items, this.page + step));
    this.pager = html("div", { class: "bar" }, turn("Previous", -1), this.range, turn("Next", 1));
    const head = Object.entries(columns).map(([part, text]) => (text ? html("th", { scope: "col", class: part }, text) : html("td", { class: "action" })));
    const table = html("table", { "aria-label": caption }, html("thead", {}, html("tr", {}, head)), this.body, footer);
    this.element = html("div", { class: "sheet" }, table, this.pager);
  }

  show(items, page = this.page) {
    this.items = items;
    this.page = clamp(page, 0, Math.max(0, Math.ceil(items.length / PAGE_ROWS) - 1));
    const first = this.page * PAGE_ROWS;
    const shown = items.slice(first, first + PAGE_ROWS);
    while (this.rows.length < shown.length) {
      const fields = this.makeFields();
      fields.remove.textContent = "✕";
      fields.remove.title = "Delete";
      this.rows.push(fields);
      this.body.append(html("tr", {}, this.parts.map((part) => html("td", {}, fields[part]))));
    }
    while (this.rows.length > shown.length) {
      this.rows.pop();
      this.body.lastChild.remove();
    }
    shown.forEach((item, row) => this.rows[row].show(item));
    this.pager.hidden = items.length <= PAGE_ROWS;
    this.range.textContent = `${first + 1}–${first + shown.length} of ${items.length}`;
  }
}

export class Tables {
  hint = "Change a cell, then press Enter or Tab. Use the last row to add an edge. Fractions such as 1/3 work.";
  order = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.names = html("datalist", { id: "names" });
    const edgeColumns = { source: "From", target: "To", weight: "Weight", reverse: "", remove: "" };
    this.edges = new EditableRows("Edges", edgeColumns, () => edgeFields(editor), this.newEdgeRow());
    this.nodes = new EditableRows("Nodes", { name: "Node", noise: "Noise ω", hidden: "Hidden", remove: "" }, () => nodeFields(editor));
    this.element = html("div", { class: "tables" }, this.edges.element, this.nodes.element, this.names);
  }

  // Its text stays after sending, so that a refused edge can be corrected.
  newEdgeRow() {
    const add = () => this.editor.edit("add_edge", ...inputs.map((input) => input.value));
    const onkeydown = (event) => void (event.key === "Enter" && add());
    const input = (label, more) => html("input", { type: "text", "aria-label": `New edge's ${label}`, onkeydown, ...more });
    const inputs = [
      input("start", { list: "names", placeholder: "from" }),
      input("end", { list: "names", placeholder: "to" }),
      input("weight", { value: "1" }),
    ];
    const cells = inputs.map((cell) => html("td", {}, cell));
    return html("tfoot", {}, html("tr", {}, cells, html("td", { colspan: 2 }, button("Add", add, { "aria-label": "Add edge" }))));
  }

  // Python sorts the edges. Here a changed edge takes the row that it left, and so stays under the cursor.
  inSteadyOrder(edges) {
    const byKey = new Map(edges.map((edge) => [JSON.stringify(this.editor.ends(edge)), edge]));
    const known = new Set(this.order);
    const fresh = [...byKey.keys()].filter((key) => !known.has(key));
    this.order = this.order.map((key) => (byKey.has(key) ? key : fresh.shift())).filter(Boolean).concat(fresh);
    return this.order.map((key) => byKey.get(key));
  }

  show() {
    const { nodes, edges } = this.editor.model;
    this.names.replaceChildren(...nodes.map(({ name }) => html("option", { value: name })));
    this.edges.show(this.inSteadyOrder(edges));
    this.nodes.show(nodes);
  }
}
