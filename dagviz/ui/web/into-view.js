// Scrolls an element into view when `token` changes, as a choice in a list elsewhere on the page requires.
const SETTLE_MS = 150;

export default function ({ data: [{ selector, token }] }) {
  const seen = (/** @type {{ dagvizInView?: object }} */ (window).dagvizInView ??= {});
  if (seen[selector] === token) return;
  seen[selector] = token;
  setTimeout(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }), SETTLE_MS);
}
