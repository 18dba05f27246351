// Keeps the course that is being written in this browser, for any tab and any later server.
// Python's side is ui/draft_memory.py.
const DRAFT_STORE = "dagviz-draft";
const TYPED_STORE = "dagviz-draft-typed";
const ASK_AGAIN_MS = 500;

class DraftMemory {
  /** @type {(trigger: string, value: unknown) => void} */ send;
  retry = null;
  stranded = false;

  constructor() {
    addEventListener("storage", (event) => event.key === DRAFT_STORE && this.exchange());
    // Streamlit hears of a field only when it loses the focus, and a reload or Back can come before that.
    addEventListener("popstate", () => (this.stranded = true));
    addEventListener("input", ({ target }) => {
      const field = /** @type {HTMLInputElement} */ (target);
      const [, key] = field.closest("[class*=st-key-field__]")?.className.match(/st-key-(field__\S+)/) ?? [];
      if (key) sessionStorage.setItem(TYPED_STORE, JSON.stringify({ key, text: field.value, at: Date.now() }));
    }, true);
  }

  /** @param {{ session: string, ready: boolean, stamp: string, taken: string, typed_at: number, text: string }} data */
  update(data, send) {
    this.data = data;
    this.send = send;
    this.exchange();
  }

  exchange() {
    clearInterval(this.retry);
    this.retry = null;
    const { session, ready, stamp, taken, typed_at, text } = this.data;
    const kept = JSON.parse(localStorage.getItem(DRAFT_STORE));
    const typed = JSON.parse(sessionStorage.getItem(TYPED_STORE));
    this.stranded &&= Boolean(typed) && typed.at !== typed_at;
    if (!ready || this.stranded || (kept && !kept.stamp.startsWith(session) && kept.stamp !== taken)) {
      // Until Python answers: a trigger is dropped if another run overtakes it.
      const offer = () => this.send("recall", { kept, typed: !ready || this.stranded ? typed : null });
      this.retry = setInterval(offer, ASK_AGAIN_MS);
      return offer();
    }
    if (!stamp || stamp === kept?.stamp) return;
    localStorage.setItem(DRAFT_STORE, JSON.stringify({ stamp, text }));
    if (typed && !document.activeElement?.closest(`.st-key-${typed.key}`)) sessionStorage.removeItem(TYPED_STORE);
  }
}

export default function ({ data: [data], setTriggerValue }) {
  const page = /** @type {{ dagvizDraft?: DraftMemory }} */ (window);
  (page.dagvizDraft ??= new DraftMemory()).update(data, setTriggerValue);
}
