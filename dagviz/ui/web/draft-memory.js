// Keeps the course that is being written in this browser, for any tab and any later server.
// Python's side is ui/draft_memory.py.
import { storeOf } from "./storage.js";

const [forGood, forTab] = [storeOf("localStorage"), storeOf("sessionStorage")];
const DRAFT_STORE = "dagviz-draft";
const TYPED_STORE = "dagviz-draft-typed";
const ASK_AGAIN_MS = 500;

class DraftMemory {
  /** @type {(trigger: string, value: unknown) => void} */ send;
  /** @type {{ session: string, ready: boolean, stamp: string, taken: string, typed_at: number, text: string }} */
  data;
  /** @type {Node} */ mount;
  retry = null;
  stranded = false;

  constructor() {
    addEventListener("storage", (event) => event.key === DRAFT_STORE && this.exchange());
    // Streamlit hears of a field only when it loses the focus, and a reload or Back can come before that.
    addEventListener("popstate", () => (this.stranded = true));
    addEventListener("input", ({ target }) => {
      const field = /** @type {HTMLInputElement} */ (target);
      const [, key] = field.closest("[class*=st-key-field__]")?.className.match(/st-key-(field__\S+)/) ?? [];
      if (key) forTab.setItem(TYPED_STORE, JSON.stringify({ key, text: field.value, at: Date.now() }));
    }, true);
  }

  update(data, send, mount) {
    Object.assign(this, { data, send, mount });
    this.exchange();
  }

  exchange() {
    clearTimeout(this.retry);
    this.retry = null;
    // On a page without the draft nobody would answer, and each offer would start a run.
    if (!this.mount.isConnected) return;
    const { session, ready, stamp, taken, typed_at, text } = this.data;
    const kept = JSON.parse(forGood.getItem(DRAFT_STORE));
    const typed = JSON.parse(forTab.getItem(TYPED_STORE));
    this.stranded &&= Boolean(typed) && typed.at !== typed_at;
    if (!ready || this.stranded || (kept && !kept.stamp.startsWith(session) && kept.stamp !== taken)) {
      // Until Python answers: a trigger is dropped if another run overtakes it.
      this.retry = setTimeout(() => this.exchange(), ASK_AGAIN_MS);
      return this.send("recall", { kept, blocked: forGood.failed, typed: !ready || this.stranded ? typed : null });
    }
    if (!stamp || stamp === kept?.stamp) return;
    forGood.setItem(DRAFT_STORE, JSON.stringify({ stamp, text }));
    if (typed && !document.activeElement?.closest(`.st-key-${typed.key}`)) forTab.removeItem(TYPED_STORE);
  }
}

export default function ({ data: [data], setTriggerValue, parentElement }) {
  const page = /** @type {{ dagvizDraft?: DraftMemory }} */ (window);
  (page.dagvizDraft ??= new DraftMemory()).update(data, setTriggerValue, parentElement);
}
