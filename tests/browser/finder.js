// Finds elements for engines.py in the same way in every browser, and notes the errors that scripts raise.
{
  const rootsIn = (element) => [element, ...element.querySelectorAll("*")].flatMap(({ shadowRoot }) => shadowRoot ?? []);

  window.finder = {
    errors: [],

    all(selector) {
      const [outer, inner] = selector.split(" >> ");
      const found = [...document.querySelectorAll(outer)];
      const inside = inner ? found.flatMap(rootsIn).flatMap((root) => [...root.querySelectorAll(inner)]) : found;
      return inside.filter((each) => each.getClientRects().length && getComputedStyle(each).visibility === "visible");
    },

    point(selector, text, across) {
      const element = this.all(selector).find((each) => text === null || each.textContent.trim() === text);
      if (!element) return null;
      element.scrollIntoView({ block: "nearest", behavior: "instant" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [Math.round(x + across * width), Math.round(y + height / 2)];
    },
  };
  addEventListener("error", ({ message }) => finder.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => finder.errors.push(String(reason)));
}
