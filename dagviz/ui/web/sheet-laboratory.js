// A student's evidence on a hidden model: tests of independence, and a budget of experiments.
import { html } from "./dom.js";

export class Laboratory {
  /** @param {string[]} names @param {(action: object) => void} act @param {string} [dataLink] */
  constructor(names, act, dataLink) {
    const picker = (label, chosen) =>
      html("select", { "aria-label": label }, names.map((name, node) => html("option", { value: node, selected: node === chosen && "" }, name)));
    this.pair = [picker("First variable", 0), picker("Second variable", 1)];
    this.given = names.map(() => html("input", { type: "checkbox" }));
    this.labels = names.map((name, node) => html("label", { class: "given" }, this.given[node], name));
    for (const select of this.pair) select.onchange = () => this.offerGiven(select);
    this.offerGiven(this.pair[0]);
    this.tests = html("ul", { class: "findings", "aria-live": "polite", tabindex: 0 });
    this.level = html("p", { class: "aside" });

    this.target = picker("Variable to set", 0);
    this.target.onchange = () => this.offerExperiment();
    this.run = html("button", { onclick: () => act({ experiment: Number(this.target.value) }) }, "Run the experiment");
    this.budget = html("h3");
    this.experiments = html("ul", { class: "findings", "aria-live": "polite" });
    this.spending = html("div", { class: "line" }, "Set", this.target, this.run);
    const advice = html("p", { class: "aside" }, "Setting a variable moves its effects, and not its causes. So it shows the direction of its edges.");
    this.trials = html("div", {}, this.budget, this.spending, this.experiments, advice);

    const test = html("button", { onclick: () => act({ test: this.chosen() }) }, "Test");
    this.element = html(
      "div",
      { class: "card laboratory" },
      html("h3", {}, "Test for independence"),
      html("div", { class: "line" }, this.pair[0], "and", this.pair[1], test),
      names.length > 2 && html("div", { class: "line", role: "group", "aria-label": "Given" }, "given", this.labels),
      this.tests,
      this.level,
      this.trials,
      dataLink && html("p", { class: "aside" }, html("a", { href: dataLink, download: "data.csv" }, "Download the data as CSV")),
    );
  }

  chosen() {
    const given = this.given.flatMap((box, node) => (box.checked ? [node] : []));
    return [...this.pair.map((select) => Number(select.value)), ...given];
  }

  offerGiven(moved) {
    const other = this.pair.find((select) => select !== moved);
    if (other.value === moved.value) other.selectedIndex = (moved.selectedIndex + 1) % moved.length;
    this.labels.forEach((label, node) => {
      label.hidden = this.pair.some((select) => select.selectedIndex === node);
      if (label.hidden) this.given[node].checked = false;
    });
  }

  offerExperiment() {
    this.run.disabled = this.done.includes(this.target.selectedIndex);
  }

  /** @param {any} view @param {string[]} tests @param {string} [latest] */
  update({ lab, open }, tests, latest) {
    const ordered = latest ? [latest, ...tests.filter((text) => text !== latest)] : tests;
    this.tests.replaceChildren(...ordered.map((text) => html("li", {}, text)));
    this.tests.scrollTop = 0;
    this.level.textContent = `r is the correlation that is left once the given variables are held fixed. A test says “dependent” if p < ${lab.level}. A faint dependence can go unseen.`;
    const left = lab.budget - lab.experiments.length;
    this.done = lab.experiments.map(([target]) => target);
    this.trials.hidden = open ? !lab.budget : !this.done.length;
    this.budget.textContent = open ? `Experiments: ${left} of ${lab.budget} left` : "What your experiments showed";
    this.spending.hidden = !open || !left;
    this.experiments.replaceChildren(...lab.experiments.map(([, text]) => html("li", {}, text)));
    this.offerExperiment();
  }
}
