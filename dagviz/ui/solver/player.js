// Plays the frames of both sides' runs, ten a second, while more may still arrive.
import { clamp, html, keep } from "../web/dom.js";
import { Stage } from "./player-stage.js";
/** @import { Send } from "../web/dom.js" */
/** @import { PlayerData } from "./player-stage.js" */

const FRAME_MS = 100;

class Player {
  /** @type {Send} */ send;
  /** @type {Stage[]} */ stages;

  constructor(root) {
    this.root = root;
    this.stages = [];
    this.position = 0;
    this.playing = true;
    this.folded = true;
    const button = (label, text, onclick) => html("button", { "aria-label": label, title: label, onclick }, text);
    this.toggle = button("Pause", "", () => this.playOrPause());
    this.scrubber = html("input", { type: "range", "aria-label": "Frame", min: 0, value: 0 });
    this.scrubber.oninput = () => this.seek(Number(this.scrubber.value));
    this.tracks = html("div", { class: "tracks" });
    this.counter = html("span", { class: "counter" });
    this.curves = html("button", { "aria-pressed": "false", onclick: () => this.switchCurves() }, "Curves");
    this.status = html("p", { class: "status", role: "status" });
    this.sides = html("div", { class: "sides" });
    const transport = html(
      "div",
      { class: "transport" },
      button("Step back", "‹", () => this.seek(this.position - 1)),
      this.toggle,
      button("Step forward", "›", () => this.seek(this.position + 1)),
      button("Go to the end", "»", () => this.seek(this.last)),
      html("div", { class: "timeline" }, this.tracks, this.scrubber),
      this.counter,
      this.curves,
    );
    root.append(transport, this.sides, this.status);
    this.timer = setInterval(() => this.tick(), FRAME_MS);
  }

  close() {
    clearInterval(this.timer);
    for (const stage of this.stages) stage.close();
  }

  get last() {
    return Math.max(1, ...this.stages.map((stage) => stage.frames.length)) - 1;
  }

  /** @param {PlayerData} data */
  update(data) {
    for (const spare of this.stages.splice(data.sides.length)) {
      spare.close();
      spare.element.remove();
    }
    data.sides.forEach((side, index) => {
      const save = (frame) => {
        this.seek(this.position);
        this.send("save", [index, frame]);
      };
      if (!this.stages[index]) this.sides.append((this.stages[index] = new Stage(save)).element);
      const stage = this.stages[index];
      if (stage.side?.run !== side.run) [this.position, this.playing] = [0, true];
      else if (stage.side.sequel !== side.sequel) this.playing = true;
      const justStopped = side.stopped && !stage.side?.stopped;
      stage.receive(side, data);
      if (justStopped) [this.position, this.playing] = [Infinity, false];
    });
    this.live = Boolean(data.status);
    this.status.textContent = data.status;
    this.tracks.replaceChildren(...this.stages.map((stage) => stage.track(this.last + 1)));
    // While frames stream in, the clock alone draws them.
    if (!this.live || !this.playing || !this.scrubber.max) this.draw();
  }

  tick() {
    if (!this.playing) return;
    if (this.position < this.last) this.position += 1;
    this.playing = this.live || this.position < this.last;
    this.draw();
  }

  playOrPause() {
    this.playing = !this.playing;
    if (this.playing && this.position === this.last && !this.live) this.position = 0;
    this.draw();
  }

  switchCurves() {
    this.curves.setAttribute("aria-pressed", String(this.folded));
    this.folded = !this.folded;
    for (const stage of this.stages) stage.shown = null;
    this.draw();
  }

  seek(position) {
    [this.position, this.playing] = [position, false];
    this.draw();
  }

  draw() {
    this.position = clamp(this.position, 0, this.last);
    this.scrubber.max = String(this.last);
    this.scrubber.value = String(this.position);
    this.toggle.textContent = this.toggle.title = this.toggle.ariaLabel = this.playing ? "Pause" : "Play";
    this.counter.textContent = `${this.position + 1} / ${this.last + 1}`;
    for (const stage of this.stages) {
      stage.curves.fold(this.folded);
      stage.draw(this.position);
    }
  }
}

export default keep(Player);
