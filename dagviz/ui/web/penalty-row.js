import { clamp, html, short } from "./dom.js";
/** @import { Send } from "./dom.js" */

/**
 * @typedef {{ lam: number, delta: number }} Pair
 * @typedef {Pair & { ranges: { lam: number[], delta: number[] }, stamp?: string, hidden?: boolean }} PenaltyRowData
 */

// Rounded to two digits, these steps are all distinct, and they meet 1, 2, 4 and 5.
const STEPS_A_DECADE = 30;
const logStep = (value) => STEPS_A_DECADE * Math.log10(value);

class LogSlider {
  constructor(symbol, meaning, onMove, onRelease) {
    this.input = html("input", { type: "range", step: 1, "aria-label": symbol });
    this.input.oninput = () => onMove(Number((10 ** (Number(this.input.value) / STEPS_A_DECADE)).toPrecision(2)));
    this.input.onchange = onRelease;
    this.reading = html("strong");
    this.remark = html("span");
    this.marks = html("div", { class: "marks" });
    const caption = html("div", { class: "reading" }, this.reading, this.remark);
    this.element = html("div", { class: "log-slider" }, caption, this.input, this.marks);
    this.symbol = symbol;
    this.meaning = meaning;
  }

  /** @param {number} value @param {number[]} range */
  show(value, [low, high]) {
    Object.assign(this.input, { min: Math.round(logStep(low)), max: Math.round(logStep(high)) });
    this.input.value = String(Math.round(logStep(value)));
    this.input.setAttribute("aria-valuetext", short(value));
    this.reading.textContent = `${this.symbol} = ${short(value)}`;
    const beyond = value < low || value > high;
    this.remark.textContent = beyond ? "beyond the slider's end" : this.meaning;
    this.remark.className = beyond ? "beyond" : "";
  }

  // The marks share one label, in their own order, so that close ones never overlap.
  /** @param {{ value: number, label: string }[]} marks */
  mark(marks) {
    const [min, max] = [Number(this.input.min), Number(this.input.max)];
    const sorted = marks.toSorted((a, b) => a.value - b.value);
    const shares = sorted.map(({ value }) => clamp((logStep(value) - min) / (max - min), 0, 1));
    const pins = shares.map((share) => html("i", { style: `left: ${100 * share}%` }, "▲"));
    const words = sorted.map(({ label }) => label).join(" · ");
    const middle = (shares[0] + shares.at(-1)) / 2;
    const label = html("span", { style: `left: ${100 * middle}%; translate: ${-100 * middle}%` }, words);
    this.marks.replaceChildren(...(marks.length ? [...pins, label] : []));
  }
}

// The sliders for λ and δ. `onMove` hears every movement, and Python hears of it on release.
export class PenaltyRow {
  /** @type {Pair} */ pair;

  /** @param {Send} send */
  constructor(send, onMove = () => {}) {
    const slider = (field, symbol, meaning) => {
      const move = (value) => {
        this.pair = { ...this.pair, [field]: value };
        this.moving = true;
        this.show();
        onMove();
      };
      const made = new LogSlider(symbol, meaning, move, () => release());
      // A drag that ends where it began fires no change.
      made.input.onpointerup = made.input.onpointercancel = () => setTimeout(release);
      return made;
    };
    const ask = (request) => send("pair", { ...request, stamp: (this.awaited = Math.random().toString(36)) });
    const release = () => {
      if (!this.moving) return;
      this.moving = false;
      ask(this.pair);
      onMove();
    };
    const button = (preset, label, title) => html("button", { title, onclick: () => ask({ preset }) }, label);
    this.lam = slider("lam", "λ", "the penalty's slope at zero");
    this.delta = slider("delta", "δ", "where the penalty turns flat");
    this.price = html("strong");
    this.element = html(
      "div",
      { class: "penalty-row" },
      this.lam.element,
      this.delta.element,
      html("div", { class: "price" }, html("span", {}, "edge price λδ/2 "), this.price),
      button("paper", "Paper's pair", "Set λ and δ to the values that the solver of Deng et al. (2024) starts from"),
      button("small", "Small enough", "Find a λ and a δ so small that, with endless data, the best graph is proven to be a sparsest one"),
    );
  }

  /** @param {PenaltyRowData} data */
  update({ lam, delta, ranges, stamp, hidden }) {
    if (hidden) this.element.remove();
    this.ranges = ranges;
    // An answer to an earlier movement would pull the thumb back.
    if (stamp === this.awaited) this.awaited = null;
    if (!this.moving && !this.awaited) this.pair = { lam, delta };
    this.show();
  }

  show() {
    this.lam.show(this.pair.lam, this.ranges.lam);
    this.delta.show(this.pair.delta, this.ranges.delta);
    this.price.textContent = short((this.pair.lam * this.pair.delta) / 2);
  }
}
