// A stopwatch inside the page, so that the time of driving the browser is not counted.
window.watch = {
  figure: () => document.querySelector(".st-key-main-figure"),

  // Without what is still loading or left over from the run before.
  ready() {
    const idle = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning";
    const chart = this.figure()?.querySelector("[data-testid=stPlotlyChart]");
    const loading = document.querySelector("[data-testid=stSkeleton]") || (chart && !chart.querySelector(".trace"));
    return idle && !loading && Boolean(this.figure()?.querySelector("svg") || this.shadows().some((root) => root.querySelector("svg, canvas")));
  },

  shadows() {
    return [...(this.figure()?.querySelectorAll("*") ?? [])].map((element) => element.shadowRoot).filter(Boolean);
  },

  // What the main figure shows. Streamlit's own wrappers change at every run, and are left out.
  contents() {
    const traces = this.figure()?.querySelectorAll(".trace") ?? [];
    const parts = [...this.shadows(), ...traces].map((part) => part.innerHTML);
    return [this.figure()?.offsetHeight, this.figure()?.textContent, ...parts].join();
  },

  async painted(condition) {
    const deadline = performance.now() + 60_000;
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() > deadline) throw new Error("The main figure was not painted.");
    } while (!(condition() && this.ready()));
    await new Promise((resolve) => setTimeout(resolve)); // runs once the frame is drawn
  },

  // `seconds` runs from the last release of the pointer, or press of a key, to the paint of a changed figure.
  arm() {
    const app = document.querySelector("[data-testid=stApp]");
    const before = this.contents();
    const text = this.figure().textContent;
    let start;
    // A quick run may never show as running. A plotly chart and the text outside our components need no such
    // sign: only the server changes them.
    let ran = Boolean(this.figure().querySelector("[data-testid=stPlotlyChart]"));
    const listening = new AbortController();
    for (const type of ["pointerup", "keydown"]) {
      addEventListener(type, (event) => (start = event.timeStamp), { capture: true, signal: listening.signal });
    }
    const runs = new MutationObserver(() => (ran ||= start !== undefined));
    runs.observe(app, { attributeFilter: ["data-test-script-state"] });
    const changed = () => this.ready() && (ran || this.figure().textContent !== text) && this.contents() !== before;
    this.seconds = this.painted(changed).then(() => {
      listening.abort();
      runs.disconnect();
      return (performance.now() - start) / 1000;
    });
  },
};
