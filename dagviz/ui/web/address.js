// Keeps the scenario in the address bar, and the work in the tab's storage. ui/tab_memory.py is the other half.
import { storeOf } from "./storage.js";

const tabStore = storeOf("sessionStorage");
const STORE = "dagviz-work-1";
const RETRY_MS = 1000;

/** @type {() => Kept | null} */
const stored = () => JSON.parse(tabStore.getItem(STORE));
const linkInAddress = (parameter) => new URLSearchParams(location.search).get(parameter);

/**
 * @import { Send } from "./dom.js"
 * @typedef {{ session: string, link: string }} Kept
 * @typedef {{ kept: Kept, parameter: string, recalled: string, inLesson: boolean, revisited: number,
 *   page: string, receipt: { sender: string, done: number } }} TabData
 */

// One for the document: each page mounts the component anew.
class Tab {
  /** @type {Send} */ send;
  /** @type {Send} */ hold;
  /** @type {TabData} */ data;

  // Whether a session has had this document. The next one may be sent the address that it loaded with.
  served = false;
  connected = true;
  held = null;
  /** @type {{ link: string, stamp: number }} */ revisit = null;
  retry = null;

  constructor(parameter) {
    this.loadedWith = linkInAddress(parameter);
    addEventListener("popstate", () => this.turned());
    // Before Python changes the page, Streamlit clears the address in an entry of its own. Back would stop there.
    const push = history.pushState.bind(history);
    history.pushState = (state, title, address) => {
      const samePage = new URL(address, location.href).pathname === location.pathname;
      if (samePage) history.replaceState(state, title, address);
      else push(state, title, address);
    };
    const app = document.querySelector("[data-testid=stApp]");
    const changed = () => this.connectionChanged(app.dataset.testConnectionState === "CONNECTED");
    new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  // An entry of the history holds the model of its time, which a reload would open in place of the work.
  turned() {
    const { parameter, kept } = this.data;
    this.revisit = { link: linkInAddress(parameter), stamp: Date.now() };
    if (this.served && stored()?.session === kept.session) this.showLink();
  }

  showLink() {
    const { parameter, kept } = this.data;
    const address = new URL(location.href);
    address.search = kept.link ? `?${parameter}=${kept.link}` : "";
    if (address.href !== location.href) history.replaceState(history.state, "", address);
  }

  connectionChanged(connected) {
    // Streamlit may reconnect without a run, and a new session would swallow the user's next click.
    if (connected) this.offer();
    // Or it runs at once. A state goes with every run, so no widget is ever drawn from the old address.
    else if (this.connected) this.hold("held", (this.held = this.copy()));
    this.connected = connected;
  }

  /** @param {TabData} data @param {Send} send @param {Send} hold */
  update(data, send, hold) {
    // When Python changes the page, Streamlit keeps the scroll position, as far as the next page is long enough.
    if (this.data && this.data.page !== data.page) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
    Object.assign(this, { data, send, hold });
    const outbox = /** @type {{ dagvizOutbox?: import("../build/editor-outbox.js").Outbox }} */ (window).dagvizOutbox;
    if (outbox && !outbox.editor) outbox.acknowledge(data.receipt);
    clearInterval(this.retry);
    this.retry = null;
    const kept = stored();
    if (kept && ![data.kept.session, data.recalled].includes(kept.session)) return this.insist(() => this.offer());
    if (data.inLesson && this.revisit?.link && this.revisit.stamp !== data.revisited) {
      return this.insist(() => send("revisit", this.revisit));
    }
    this.served = true;
    this.revisit = null;
    if (this.held && this.connected) hold("held", (this.held = null));
    this.showLink();
    tabStore.setItem(STORE, JSON.stringify(data.kept));
  }

  // Until Python answers: a trigger is dropped if another run overtakes it.
  insist(ask) {
    this.retry = setInterval(ask, RETRY_MS);
    ask();
  }

  offer() {
    this.send("recall", this.copy());
  }

  copy() {
    const kept = stored();
    // Between a change of page and its first element, the address has no link.
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const reloaded = arrival.type !== "navigate" && !this.loadedWith;
    return kept && { ...kept, resumes: this.served || reloaded || this.loadedWith === kept.link };
  }
}

export default function ({ data: [data], setTriggerValue, setStateValue }) {
  const page = /** @type {{ dagvizTab?: Tab }} */ (window);
  (page.dagvizTab ??= new Tab(data.parameter)).update(data, setTriggerValue, setStateValue);
}
