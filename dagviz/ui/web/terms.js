// "Explain terms": the glossary's entries for whatever the page says at this moment, without leaving it.
import { html, keep } from "./dom.js";
import { guideMenu } from "./menu.js";

/** @typedef {[anchor: string, name: string, meaning: string, spellings: string[]]} Term */

// Components draw inside shadow roots, which innerText does not enter.
/** @param {Node} node @param {Element} skipped @returns {string} */
function textOf(node, skipped) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node === skipped || node.matches("style, script, annotation")) return "";
  const style = getComputedStyle(node);
  if (style.display === "none") return "";
  const inner = [...(node.shadowRoot ?? node).childNodes].map((child) => textOf(child, skipped)).join("");
  return style.display === "inline" && !(node instanceof SVGElement) ? inner : ` ${inner} `;
}

// Where a spelling first stands as a whole word. An abbreviation or a Greek letter must keep its case.
/** @param {string} text @param {string} spelling */
function firstUse(text, spelling) {
  const escaped = spelling.replace(/[^\p{L}\d ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  const before = /^[a-z]/i.test(spelling) ? "(?:^|[^a-zA-Z])" : "";
  const after = /[a-z]$/i.test(spelling) ? "s?(?![a-zA-Z])" : "";
  const found = text.search(new RegExp(before + escaped + after, /[a-z]{3}/.test(spelling) ? "iu" : "u"));
  return found < 0 ? Infinity : found;
}

class Terms {
  /** @type {Term[]} */
  terms = [];
  /** @type {import("./dom.js").Send} */
  send;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.list = html("dl", { tabindex: 0 });
    const close = html("button", { onclick: () => this.panel.close() }, "Close");
    this.panel = html(
      "dialog",
      { "aria-labelledby": "terms-title", onclick: (event) => event.target === this.panel && this.panel.close() },
      html("div", {}, html("header", {}, html("h2", { id: "terms-title" }, "Terms on this page"), close), this.list),
    );
    root.append(html("button", { class: "opener", onclick: () => this.open() }, "Explain terms"), this.panel);
    document.addEventListener("click", this.followLink, true);
  }

  // A term in a page's text links to the Glossary, and opens here instead.
  /** @param {MouseEvent} event */
  followLink = (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href*="glossary#"]');
    if (!link || !this.root.isConnected || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.open(link.getAttribute("href").split("#")[1]);
  };

  /** @param {string} [wanted] */
  open(wanted) {
    const text = textOf(document.querySelector('[data-testid="stMain"]'), this.root);
    const used = this.terms
      .map((term) => ({ term, at: term[0] === wanted ? -1 : Math.min(...term[3].map((each) => firstUse(text, each))) }))
      .filter(({ at }) => at < Infinity)
      .sort((one, other) => one.at - other.at);
    this.list.replaceChildren(
      ...used.map(({ term: [anchor, name, meaning] }) =>
        html("div", { class: anchor === wanted && "wanted" }, html("dt", {}, name), html("dd", {}, meaning)),
      ),
    );
    this.panel.showModal();
    this.list.scrollTop = 0;
  }

  /** @param {{ terms: Term[], section: string }} data */
  update({ terms, section }) {
    this.terms = terms;
    guideMenu(section);
  }

  close() {
    document.removeEventListener("click", this.followLink, true);
  }
}

export default keep(Terms);
