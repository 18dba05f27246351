// Keeps the course that is being written in this browser, for any tab and any later server.
// Python's side is ui/draft_memory.py.
import { storeOf } from "./storage.js";

const [forGood, forTab] = [storeOf("localStorage"), storeOf("sessionStorage")];
// Each is followed by the dashboard's path. Version 0.2.0 used them bare, for all dashboards on one host.
const DRAFT_STORE = "dagviz-draft";
const TYPED_STORE = "dagviz-draft-typed";
const ASK_AGAIN_MS = 500;

// From the address, since a proxy may hide its own part of the path from the server.
/** @param {string} page Empty for the first page. */
function dashboardPath(page) {
  const path = location.pathname.replace(/\/+$/, "");
  return `${page ? path.slice(0, path.lastIndexOf("/")) : path}/`;
}

// After the first click the page is drawn anew, so the second would hit the next lesson's button, or another.
function ignoreSecondClicks() {
  let once = false;
  addEventListener("click", (event) => {
    if (event.detail < 2) once = Boolean(/** @type {Element} */ (event.target).closest?.("[class*=st-key-once-]"));
    else if (once) event.stopImmediatePropagation(), event.preventDefault();
  }, true);
}

class DraftMemory {
  /** @type {(trigger: string, value: unknown) => void} */ send;
  /** @type {{ session: string, ready: boolean, stamp: string, taken: string, typed_at: number, text: string }} */
  data;
  /** @type {Node} */ mount;
  retry = null;
  stranded = false;

  /** @param {string} path */
  constructor(path) {
    this.draftStore = `${DRAFT_STORE} ${path}`;
    this.typedStore = `${TYPED_STORE} ${path}`;
    this.takeOlderDraft();
    ignoreSecondClicks();
    addEventListener("storage", (event) => event.key === this.draftStore && this.exchange());
    // Streamlit hears of a field only when it loses the focus, and a reload or Back can come before that.
    addEventListener("popstate", () => (this.stranded = true));
    addEventListener("input", ({ target }) => {
      const field = /** @type {HTMLInputElement} */ (target);
      const [, key] = field.closest("[class*=st-key-field__]")?.className.match(/st-key-(field__\S+)/) ?? [];
      if (key) forTab.setItem(this.typedStore, JSON.stringify({ key, text: field.value, at: Date.now() }));
    }, true);
  }

  // The draft is copied and not moved: nothing says which dashboard on this host it was written in.
  takeOlderDraft() {
    const [older, typed] = [forGood.getItem(DRAFT_STORE), forTab.getItem(TYPED_STORE)];
    if (!older || forGood.getItem(this.draftStore)) return;
    forGood.setItem(this.draftStore, older);
    if (typed) forTab.setItem(this.typedStore, typed);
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
    const kept = JSON.parse(forGood.getItem(this.draftStore));
    const typed = JSON.parse(forTab.getItem(this.typedStore));
    this.stranded &&= Boolean(typed) && typed.at !== typed_at;
    if (!ready || this.stranded || (kept && !kept.stamp.startsWith(session) && kept.stamp !== taken)) {
      // Until Python answers: a trigger is dropped if another run overtakes it.
      this.retry = setTimeout(() => this.exchange(), ASK_AGAIN_MS);
      return this.send("recall", { kept, blocked: forGood.failed, typed: !ready || this.stranded ? typed : null });
    }
    if (typed?.at === typed_at && stamp === kept?.stamp) forTab.removeItem(this.typedStore);
    if (!stamp || stamp === kept?.stamp) return;
    forGood.setItem(this.draftStore, JSON.stringify({ stamp, text }));
    if (typed && !document.activeElement?.closest(`.st-key-${typed.key}`)) forTab.removeItem(this.typedStore);
  }
}

export default function ({ data: [data], setTriggerValue, parentElement }) {
  const page = /** @type {{ dagvizDraft?: DraftMemory }} */ (window);
  (page.dagvizDraft ??= new DraftMemory(dashboardPath(data.page))).update(data, setTriggerValue, parentElement);
}
