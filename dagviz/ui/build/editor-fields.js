// The inputs for one node or one edge, in the inspector and the tables alike. Each set is updated in place
// by `show`, so that an answer from Python takes neither the focus nor half-typed text.
import { html } from "../web/dom.js";
/** @import { Editor } from "./editor.js" */

/**
 * @typedef {HTMLInputElement & { typing?: boolean, show(value: string | number, label: string): void }} Field
 */

const HIDDEN_MEANS = "A hidden variable acts in the model, but is not measured: the data have no column for it.";

export const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);

// The second click of a double click would land on whatever took the deleted thing's place.
const deleteButton = (remove) => button("Delete", (event) => event.detail > 1 || remove());

function field(commit, attributes = {}) {
  const input = /** @type {Field} */ (html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes }));
  let shown;
  const finish = () => {
    if (!input.typing) return;
    input.typing = false;
    if (input.value !== shown) commit(input.value);
  };
  input.oninput = () => (input.typing = true);
  input.onblur = finish;
  input.onkeydown = ({ key }) => {
    if (key === "Enter") finish();
    if (key === "Escape") Object.assign(input, { typing: false, value: shown });
  };
  input.show = (value, label) => {
    shown = typeof value === "number" ? String(Number(value.toPrecision(6))) : value;
    if (!input.typing && input.value !== shown) input.value = shown;
    input.ariaLabel = label;
  };
  return input;
}

/** @param {Editor} editor */
export function nodeFields(editor) {
  let node;
  const name = field((text) => editor.edit("rename_node", node.name, text));
  const noise = field((text) => editor.edit("set_noise", node.name, text));
  const hidden = /** @type {HTMLInputElement} */ (html("input", { type: "checkbox", title: HIDDEN_MEANS }));
  hidden.onchange = () => editor.edit("set_hidden", node.name, hidden.checked);
  const remove = deleteButton(() => editor.edit("delete_node", node.name));
  function show(current) {
    node = current;
    name.show(node.name, `Name of ${node.name}`);
    noise.show(node.noise, `Noise variance of ${node.name}`);
    hidden.checked = Boolean(node.hidden);
    hidden.ariaLabel = `${node.name} is hidden`;
    remove.ariaLabel = `Delete ${node.name}`;
  }
  return { name, noise, hidden, remove, show };
}

/** @param {Editor} editor */
export function edgeFields(editor) {
  let ends;
  const source = field((text) => editor.edit("move_edge", ...ends, text, ends[1]), { list: "names" });
  const target = field((text) => editor.edit("move_edge", ...ends, ends[0], text), { list: "names" });
  const weight = field((text) => editor.edit("set_weight", ...ends, text));
  const reverse = button("⇄", () => editor.edit("move_edge", ...ends, ends[1], ends[0]), { title: "Reverse" });
  const remove = deleteButton(() => editor.edit("delete_edge", ...ends));
  function show(edge) {
    ends = editor.ends(edge);
    const name = ends.join(" → ");
    source.show(ends[0], `Start of ${name}`);
    target.show(ends[1], `End of ${name}`);
    weight.show(edge.weight, `Weight of ${name}`);
    reverse.ariaLabel = `Reverse ${name}`;
    remove.ariaLabel = `Delete ${name}`;
  }
  return { source, target, weight, reverse, remove, show };
}
