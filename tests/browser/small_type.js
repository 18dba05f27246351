// The sizes on screen that are under 14 px, each with one of its texts.
() => {
  const found = {};
  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
      const owner = node.parentElement;
      if (!owner?.checkVisibility() || owner.closest("title, style, .katex")) return;
      const { a = 1, b = 0 } = owner.getScreenCTM?.() ?? {};
      const size = parseFloat(getComputedStyle(owner).fontSize) * Math.hypot(a, b) * (owner.currentCSSZoom ?? 1);
      if (size < 13.95) found[size.toFixed(1)] = node.data.slice(0, 30);
    }
    for (const child of [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])]) visit(child);
  };
  visit(document.querySelector("[data-testid=stMain]"));
  return found;
}
