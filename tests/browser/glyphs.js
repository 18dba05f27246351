// Each sign and stroke of some formulas: what it is, in which font, and its box in units of the type's size.
(formulas) =>
  formulas.map((formula) => {
    // In small type each letter is rounded to whole pixels.
    const em = 200;
    formula.style.fontSize = `${em}px`;
    // A line may break between two bases, so each is measured by itself.
    const signs = [...formula.querySelectorAll(".base")].flatMap((base) => {
      const origin = base.firstChild.getBoundingClientRect();
      const leaves = [...base.querySelectorAll("span, svg")].filter((each) =>
        each.matches("svg, .frac-line") || (!each.children.length && /[^\s\u200b]/.test(each.textContent)),
      );
      return leaves.map((leaf) => {
        const { fontFamily, fontWeight, fontStyle } = getComputedStyle(leaf);
        const { x, y, width, height } = leaf.getBoundingClientRect();
        const box = [x - origin.x, y + height / 2 - origin.bottom, Math.min(width, base.offsetWidth)];
        return [`${leaf.innerHTML} ${fontFamily} ${fontWeight} ${fontStyle}`, box.map((length) => length / em)];
      });
    });
    formula.style.fontSize = "";
    return signs;
  });
