// Runs on the server, after katex/katex.min.js. formulas.py calls it.
const REASONS = [
  [/^Undefined control sequence: (.*)/, "It has the unknown command $1."],
  [/^No such environment: (.*)/, "It has the unknown environment $1."],
  [/^(.*?)\.?$/, "It is not valid LaTeX ($1)."],
];

globalThis.console.warn = () => {};

globalThis.typeset = (latex) => {
  let barred;
  // KaTeX asks before it makes a link, an image or an attribute.
  const trust = ({ command }) => ((barred = command), false);
  try {
    const html = globalThis.katex.renderToString(latex, { trust, strict: "ignore" });
    return barred ? { problem: `A course cannot use ${barred}.` } : { html };
  } catch ({ rawMessage }) {
    const reason = rawMessage && REASONS.find(([pattern]) => rawMessage.match(pattern));
    return { problem: reason ? rawMessage.replace(...reason) : "It is nested too deeply." };
  }
};
