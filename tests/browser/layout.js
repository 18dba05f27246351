// Finds what a reader would call broken on the page as it stands. Each finding is a line that names the text.
{
  // Antialiasing and rounding move an edge by about this many pixels.
  const SLACK = 1.5;
  const LEAST_PROJECTED_TYPE = 13.95;
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const main = () => document.querySelector("[data-testid=stMain]") ?? document.documentElement;
  const parentOf = (node) => node.parentElement ?? node.getRootNode().host ?? null;

  /** Everything that is drawn below `node`, in shadow roots too. A halo is a blank copy behind its text. */
  function* drawn(node) {
    for (const child of (node.shadowRoot ?? node).childNodes) {
      if (child instanceof Text && child.data.trim()) yield child;
      if (!(child instanceof Element) || child.matches("style, script, title, defs, option, textarea, .katex-mathml, .halo")) continue;
      const style = getComputedStyle(child);
      const forScreenReaders = style.overflow === "hidden" && child.offsetWidth <= 1 && child.offsetHeight <= 1;
      if (style.display === "none" || style.opacity === "0" || forScreenReaders) continue;
      yield child;
      yield* drawn(child);
    }
  }

  const isSeen = (text) => {
    const owner = parentOf(text);
    const style = getComputedStyle(owner);
    return style.visibility === "visible" && (style.display === "contents" || owner.checkVisibility());
  };
  const texts = () => [...drawn(main())].filter((node) => node instanceof Text && isSeen(node));

  function named(node) {
    let part = parentOf(node);
    while (part && !/st-key-/.test(part.getAttribute("class"))) part = parentOf(part);
    const key = part?.getAttribute("class").match(/st-key-(\S+)/)[1] ?? "the page";
    return `“${(node.data ?? (node.value || node.placeholder)).trim().slice(0, 40)}” in ${key}`;
  }

  const cornersOf = ({ left, top, right, bottom }) =>
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(([x, y]) => new DOMPoint(x, y));

  function boundsOf(corners) {
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  }

  /** The corners of the ink on each line of a text. A line's own box is taller, and those of close lines overlap. */
  function inkOf(text) {
    const owner = parentOf(text);
    const style = getComputedStyle(owner);
    pen.font = `${style.fontStyle} ${style.fontWeight} 100px ${style.fontFamily}`;
    const glyphs = pen.measureText(text.data);
    const height = glyphs.fontBoundingBoxAscent + glyphs.fontBoundingBoxDescent;
    const above = (glyphs.fontBoundingBoxAscent - glyphs.actualBoundingBoxAscent) / height;
    const below = (glyphs.fontBoundingBoxDescent - glyphs.actualBoundingBoxDescent) / height;
    const inked = ({ x, y, width, height }) =>
      style.writingMode === "horizontal-tb"
        ? cornersOf({ left: x, right: x + width, top: y + above * height, bottom: y + (1 - below) * height })
        : cornersOf({ left: x + below * width, right: x + (1 - above) * width, top: y, bottom: y + height });
    const toScreen = owner.getScreenCTM?.();
    if (toScreen?.b) return [inked(owner.getBBox()).map((corner) => corner.matrixTransform(toScreen))];
    const range = new Range();
    range.setStart(text, text.data.search(/\S/));
    range.setEnd(text, text.data.trimEnd().length);
    return [...range.getClientRects()].filter(({ width, height }) => width && height).map(inked);
  }

  /** The boxes around `element` that hide or scroll what sticks out of them, from the inside out. */
  function framesAround(element) {
    const frames = [];
    for (let escapes = false; element !== main(); element = parentOf(element)) {
      const { position, overflowX, overflowY, display } = getComputedStyle(element);
      if (escapes && position === "static") continue;
      const hasBox = element instanceof SVGElement ? element instanceof SVGSVGElement : !["inline", "contents"].includes(display);
      if (hasBox && (overflowX !== "visible" || overflowY !== "visible")) frames.push({ element, overflowX, overflowY });
      if (position === "fixed") break;
      escapes = position === "absolute";
    }
    return frames;
  }

  /** A line of text with the part of it that shows, and whether the rest is out of reach even by scrolling. */
  function lineOf(text, corners, frames) {
    const shown = boundsOf(corners);
    let cut = false;
    for (const { element, overflowX, overflowY } of frames) {
      const frame = element.getBoundingClientRect();
      // Nobody scrolls a formula: it just looks cut short.
      const scrolls = (overflow) => ["auto", "scroll"].includes(overflow) && !element.querySelector(".katex-display");
      for (const [overflow, start, end, scrolled] of [
        [overflowX, "left", "right", element.scrollLeft],
        [overflowY, "top", "bottom", element.scrollTop],
      ]) {
        if (overflow === "visible" || shown.left >= shown.right || shown.top >= shown.bottom) continue;
        cut ||= shown[start] < frame[start] - scrolled - SLACK || (!scrolls(overflow) && shown[end] > frame[end] + SLACK);
        shown[start] = Math.max(shown[start], frame[start]);
        shown[end] = Math.min(shown[end], frame[end]);
      }
    }
    const inSight = shown.left < shown.right && shown.top < shown.bottom;
    cut ||= inSight && (shown.left < -SLACK || shown.right > innerWidth + SLACK);
    return { text, corners, shown, cut, inSight };
  }

  const lines = () =>
    texts().flatMap((text) => {
      const frames = framesAround(parentOf(text));
      return inkOf(text).map((corners) => lineOf(text, corners, frames));
    });

  /** Two rectangles, turned in any way, overlap unless the direction of some side keeps them apart. */
  function overlap(one, other) {
    return [one, other].every(([origin, next, , last]) =>
      [next, last].every((end) => {
        const angle = Math.atan2(end.y - origin.y, end.x - origin.x);
        const [a, b] = [one, other].map((corners) => corners.map(({ x, y }) => x * Math.cos(angle) + y * Math.sin(angle)));
        return Math.min(Math.max(...a), Math.max(...b)) - Math.max(Math.min(...a), Math.min(...b)) > SLACK;
      }),
    );
  }

  function textOverText(all) {
    const found = [];
    const sorted = all.filter(({ inSight }) => inSight).sort((one, other) => one.shown.top - other.shown.top);
    // A formula stacks its own signs on purpose, such as the hat on a letter.
    const whole = ({ text }) => parentOf(text).closest(".katex") ?? text;
    // Two markers on an axis may well meet.
    const isWorded = ({ text }) => /[\p{L}\d]/u.test(text.data);
    sorted.forEach((one, index) => {
      for (let other; (other = sorted[++index]) && other.shown.top < one.shown.bottom - SLACK; ) {
        if (other.shown.left > one.shown.right || one.shown.left > other.shown.right || whole(one) === whole(other)) continue;
        if ((isWorded(one) || isWorded(other)) && overlap(one.corners, other.corners)) found.push(`text over text: ${named(one.text)} and ${named(other.text)}`);
      }
    });
    return found;
  }

  /** A save button floats over its figure, and its sign is no text of the document. */
  function textUnderButtons(all) {
    const buttons = [...drawn(main())].filter((node) => node.matches?.("button.save"));
    return buttons.flatMap((button) => {
      const { left, top, right, bottom } = button.getBoundingClientRect();
      const face = cornersOf({ left: left + 3, top: top + 3, right: right - 3, bottom: bottom - 3 });
      const covered = all.filter(({ inSight, shown }) => inSight && overlap(face, cornersOf(shown)));
      return covered.map(({ text }) => `text over text: a save button and ${named(text)}`);
    });
  }

  /** A field that is typed in can be scrolled by its cursor. A drop-down's choice or a number must show whole. */
  function clippedFields() {
    const fields = [...drawn(main())].filter((node) => node.matches?.("input[role=combobox], input[type=number]"));
    return fields.filter((field) => {
      const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
      pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
      const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
      return field.checkVisibility() && pen.measureText(field.value || field.placeholder).width > room + SLACK;
    });
  }

  window.layout = {
    faults() {
      main().scrollTo({ top: 0, behavior: "instant" });
      const all = lines();
      const clipped = [...all.filter(({ cut }) => cut).map(({ text }) => text), ...clippedFields()];
      const tooWide = main().scrollWidth > main().clientWidth;
      return [
        ...new Set([...textOverText(all), ...textUnderButtons(all), ...clipped.map((node) => `clipped text: ${named(node)}`)]),
        ...(tooWide ? [`too wide: the page scrolls sideways, to ${main().scrollWidth} px`] : []),
      ];
    },

    figureOffScreen() {
      const box = document.querySelector(".st-key-main-figure")?.getBoundingClientRect();
      const bottom = box?.bottom + main().scrollTop;
      const outside = bottom > innerHeight + 0.5 || box?.right > innerWidth;
      return outside ? [`main figure off the screen: it ends at ${Math.round(box.right)}, ${Math.round(bottom)}`] : [];
    },

    smallType() {
      const found = {};
      for (const text of texts().filter((each) => !parentOf(each).closest(".katex"))) {
        const owner = parentOf(text);
        const { a = 1, b = 0 } = owner.getScreenCTM?.() ?? {};
        const size = parseFloat(getComputedStyle(owner).fontSize) * Math.hypot(a, b) * owner.currentCSSZoom;
        if (size < LEAST_PROJECTED_TYPE) found[size.toFixed(1)] = text;
      }
      return Object.entries(found).map(([size, text]) => `small type: ${named(text)} is ${size} px`);
    },

    /** @param {[rule: string, selector: string][]} exempt */
    async barriers(exempt) {
      const { violations } = await axe.run({ resultTypes: ["violations"], elementRef: true, preload: false });
      return violations.flatMap(({ id, nodes }) =>
        nodes
          .filter(({ impact }) => ["serious", "critical"].includes(impact))
          .filter(({ element }) => !exempt.some(([rule, selector]) => rule === id && element.matches(selector)))
          .map(({ html, failureSummary }) => `axe ${id}: ${html.slice(0, 200)} ${failureSummary.split("\n")[1]}`),
      );
    },
  };
}
