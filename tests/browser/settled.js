// Keeps count of the work that a page has under way, so that a test can wait until there is none.
// Streamlit's own flag is not enough: it says "not running" from a click until the server has begun the run.
{
  // Numbers of fields in Streamlit's BackMsg and ForwardMsg, and one of a run's endings.
  const RERUN_SCRIPT = 11, NEW_SESSION = 4, SCRIPT_FINISHED = 6, FINISHED_EARLY_FOR_RERUN = 2;
  // Widgets put off their messages by up to this long. Longer timers are retries and polls, which never end.
  const LONGEST_DEBOUNCE_MS = 300;
  // Some requests get no run of their own: the server merges those that arrive together,
  // and ignores one for a fragment that has left the page. The wait for such a run must end.
  const MERGED_MS = 500, IGNORED_MS = 10_000;
  const POLL_MS = 25;

  const timers = new Set();
  let loading = 0, runsAsked = 0, giveUpAt = 0, running = false;

  /** The last field of a ForwardMsg, which says what kind it is, and that field's number or length. */
  function kindOf(bytes) {
    let at = 0, field, value;
    const varint = () => {
      let number = 0, scale = 1;
      do (number += (bytes[at] & 127) * scale), (scale *= 128);
      while (bytes[at++] & 128);
      return number;
    };
    while (at < bytes.length) {
      const tag = varint();
      [field, value] = [tag >> 3, varint()];
      if ((tag & 7) === 2) at += value;
    }
    return [field, value];
  }

  function hear({ data }) {
    const [field, value] = kindOf(new Uint8Array(data));
    if (field === NEW_SESSION) [running, runsAsked] = [true, Math.max(runsAsked - 1, 0)];
    if (field === SCRIPT_FINISHED) running = value === FINISHED_EARLY_FOR_RERUN;
    if (field === NEW_SESSION || field === SCRIPT_FINISHED) giveUpAt = performance.now() + MERGED_MS;
  }

  const disconnect = () => ([running, runsAsked] = [false, 0]);
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (message[0] >> 3 === RERUN_SCRIPT) {
      runsAsked = awaitsRun() ? runsAsked + 1 : 1;
      giveUpAt = performance.now() + IGNORED_MS;
      this.addEventListener("message", hear);
      this.addEventListener("close", disconnect);
    }
    send.call(this, message);
  };
  const awaitsRun = () => runsAsked > 0 && performance.now() < giveUpAt;

  const { setTimeout: start, clearTimeout: cancel } = window;
  window.setTimeout = (action, delay, ...rest) => {
    if (delay > LONGEST_DEBOUNCE_MS) return start(action, delay, ...rest);
    const timer = start(() => (timers.delete(timer), action(...rest)), delay);
    timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (timers.delete(timer), cancel(timer));

  const upload = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    loading++;
    this.addEventListener("loadend", () => loading--);
    upload.call(this, body);
  };

  // Streamlit imports a component's code from such an address, and draws the component once it is there.
  const addressOf = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const address = addressOf(blob);
    if (blob.type === "text/javascript") {
      loading++;
      import(address).finally(() => loading--);
    }
    return address;
  };

  const ends = (animation) => animation.playState === "running" && animation.effect.getTiming().iterations < Infinity;

  /** The names of all that is under way. */
  window.underWay = () =>
    Object.entries({
      "a run that was asked for": awaitsRun(),
      "a run": running || document.querySelector("[data-testid=stApp]")?.dataset.testScriptState !== "notRunning",
      "the tab's memory": document.querySelector("h1") && window.dagvizTab?.retry !== null,
      "the draft's memory": window.dagvizDraft?.retry,
      "a timer": timers.size,
      "a download or upload": loading || document.fonts.status === "loading",
      "a widget's code": document.querySelector("[data-testid=stSkeleton]"),
      "an animation": document.getAnimations().some(ends),
    }).flatMap(([name, busy]) => (busy ? [name] : []));

  // A picture is drawn, measured and drawn again, each in a frame of its own.
  window.settled = async () => {
    for (let calmFrames = 0; calmFrames < 3; calmFrames = window.underWay().length ? 0 : calmFrames + 1) {
      // Frames are dear without a graphics card, so none is asked for while the server needs the cores.
      while (window.underWay().length) await new Promise((done) => start(done, POLL_MS));
      await new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done, { timeout: 1000 })));
    }
    return true;
  };
}
