// A question as a student answers it, in class and alone. Its HTML was built and escaped by lessons/sheet.py.
import { html } from "./dom.js";
import { Laboratory } from "./sheet-laboratory.js";
import { Sketch } from "./sheet-sketch.js";

function markup(tag, attributes, inner) {
  const made = html(tag, { ...attributes, hidden: !inner && "" });
  made.innerHTML = inner ?? "";
  return made;
}

export class Sheet {
  /** @type {string} */ unsent = null;

  /** @param {HTMLElement} root @param {(action: object) => unknown} act @param {import("./storage.js").Store} store @param {string} [dataLink] */
  constructor(root, act, store, dataLink) {
    this.root = root;
    this.store = store;
    this.dataLink = dataLink;
    this.act = (action) => {
      this.refuse("");
      act(action);
    };
  }

  update(view) {
    const { round, work } = this.view ?? {};
    const hadResult = round === view.round && this.view?.result;
    this.view = view;
    if (view.work !== work || view.round !== round) this.build();
    if (view.tested && !this.kept.tests.includes(view.tested)) this.keep({ tests: [view.tested, ...this.kept.tests].slice(0, 200) });
    this.laboratory?.update(view, this.kept.tests, view.tested);
    this.style.textContent = view.style ?? "";
    this.result.innerHTML = view.result ?? "";
    if (view.explore) this.result.append(html("p", {}, html("a", { href: view.explore, target: "_blank" }, "See it in the dashboard")));
    this.result.hidden = !view.result;
    if (view.result && !hadResult && round) this.result.scrollIntoView({ block: "nearest" });
    this.showAnswer();
  }

  // The unsent drawing and the tests done so far outlast a reload.
  keep(changes) {
    this.kept = { ...this.kept, ...changes };
    this.store.setItem(`dagviz-work:${this.view.work}`, JSON.stringify(this.kept));
  }

  build() {
    const view = this.view;
    this.unsent = null;
    this.kept = JSON.parse(this.store.getItem(`dagviz-work:${view.work}`)) ?? { tests: [], picked: null };
    this.buttons = view.choices.map(([key, label]) =>
      markup("button", { class: "choice", "data-choice": key, onclick: () => this.pick(key) }, label),
    );
    this.sketch = view.plan && new Sketch(view.plan, (edges) => this.choose(edges), (why) => this.refuse(why));
    this.laboratory = view.lab && new Laboratory(view.plan.nodes.map((node) => node.name), this.act, this.dataLink);
    this.submit = html("button", { class: "submit", onclick: () => this.act({ answer: this.picked().join(" ") }) });
    this.status = html("p", { class: "status", role: "status" });
    this.refusal = html("p", { class: "refusal", role: "alert" });
    this.result = html("div", { class: "result" });
    this.style = html("style");
    const answering = html(
      "div",
      { class: `answering ${view.form}` },
      this.sketch?.element,
      this.buttons,
      view.form !== "one" && this.submit,
      this.refusal,
      this.status,
    );
    const evidence = this.laboratory?.element ?? markup("div", { class: "figures" }, view.figures);
    this.root.replaceChildren(
      html(
        "div",
        { class: "sheet" },
        html("h2", {}, view.title),
        markup("p", {}, view.background),
        markup("p", { class: "question" }, view.question),
        html("div", { class: "beside" }, evidence, answering),
        this.result,
      ),
      this.style,
    );
  }

  // What is marked on the screen: the student's latest, or once the vote has closed, what was counted.
  picked() {
    const own = this.view.open && (this.view.form === "one" ? this.unsent : this.kept.picked);
    return (typeof own === "string" ? own : (this.view.answer ?? "")).split(" ").filter(Boolean);
  }

  pick(key) {
    if (this.view.form === "one") return this.act({ answer: key });
    const picked = this.picked();
    this.choose(picked.includes(key) ? picked.filter((each) => each !== key) : [...picked, key]);
  }

  choose(keys) {
    this.keep({ picked: keys.sort().join(" ") });
    this.refuse("");
    this.showAnswer();
  }

  /** An answer that the server has not acknowledged yet, or null. */
  sending(answer) {
    this.unsent = answer;
    if (this.view) this.showAnswer();
  }

  refuse(message) {
    if (this.refusal) this.refusal.textContent = message;
  }

  showAnswer() {
    const { view } = this;
    const picked = this.picked();
    for (const button of this.buttons) {
      button.setAttribute("aria-pressed", String(picked.includes(button.dataset.choice)));
      button.disabled = !view.open;
    }
    this.sketch?.update(picked, view.open);
    const changed = view.open && view.answer !== null && view.answer !== picked.join(" ");
    this.submit.textContent = view.submit ?? (picked.length ? "Send my answer" : "Send, with no edge");
    this.submit.hidden = !view.open;
    this.submit.disabled = view.answer !== null && !changed;
    this.result.classList.toggle("outdated", changed);
    this.status.textContent = this.statusText(changed || Boolean(this.kept.picked && this.kept.picked !== view.answer));
  }

  statusText(differs) {
    const { submit: practising, result, open, answer, status } = this.view;
    if (this.unsent !== null) return "Sending…";
    if (!differs || practising || result) return status;
    if (!open) return `${status} Your last change was not sent.`;
    return `This answer is not sent yet. ${answer === null ? status : "Your earlier answer is the one that counts."}`;
  }
}
