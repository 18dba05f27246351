// Shows markup that dagviz.figures has built and escaped, and reports clicks on [data-pick].
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  if (root.shownMarkup !== data.markup) {
    const focused = root.getRootNode().activeElement?.dataset?.pick;
    root.innerHTML = root.shownMarkup = data.markup;
    if (focused !== undefined) {
      const picks = [...root.querySelectorAll("[data-pick]")];
      (picks.find((pick) => pick.dataset.pick === focused) ?? picks[0])?.focus({ preventScroll: true });
    }
  }
  root.onclick = root.onkeydown = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (!picked || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    setTriggerValue("pick", picked.dataset.pick);
  };
}
