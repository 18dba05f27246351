// The browser's storage, which its user may have blocked, or which may be full.

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem"> & { failed: boolean }} Store */

// What the browser refuses is kept in memory instead, and so lasts until the page is reloaded.
/** @param {"localStorage" | "sessionStorage"} kind @returns {Store} */
export function storeOf(kind) {
  const page = /** @type {{ dagvizRefused?: Record<string, Map<string, string | null>> }} */ (window);
  const refused = ((page.dagvizRefused ??= {})[kind] ??= new Map());
  function write(key, text) {
    try {
      if (text === null) window[kind].removeItem(key);
      else window[kind].setItem(key, text);
      refused.delete(key);
    } catch {
      refused.set(key, text);
    }
  }
  return {
    getItem(key) {
      try {
        return refused.has(key) ? refused.get(key) : window[kind].getItem(key);
      } catch {
        refused.set(key, null);
        return null;
      }
    },
    setItem: write,
    removeItem: (key) => write(key, null),
    get failed() {
      return refused.size > 0;
    },
  };
}
