// What Streamlit's navigation lacks: a mark on the current page's heading, and a phone's menu that closes.
const MENU_LINK = '[data-testid="stSidebarNavLink"]';

function markSection() {
  for (const heading of document.querySelectorAll('[data-testid="stTopNavSection"]')) {
    const current = heading.textContent === document.body.dataset.section;
    if (current !== heading.hasAttribute("aria-current")) heading.toggleAttribute("aria-current", current);
    if (current && !heading.ariaCurrent) heading.ariaCurrent = "true";
  }
}

/** @param {MouseEvent} event */
function closeAfterChoice(event) {
  if (!(event.target instanceof Element && event.target.closest(MENU_LINK))) return;
  requestAnimationFrame(() => {
    const button = document.querySelector('[data-testid="stSidebarCollapseButton"] button');
    if (button instanceof HTMLElement && button.ariaExpanded === "true") button.click();
  });
}

/** @param {string} section The heading above the current page, or "" if it has none. */
export function guideMenu(section) {
  if (!("section" in document.body.dataset)) {
    document.addEventListener("click", closeAfterChoice, true);
    // Streamlit draws the headings anew when the window's width changes.
    const header = document.querySelector('[data-testid="stHeader"]');
    if (header) new MutationObserver(markSection).observe(header, { childList: true, subtree: true });
  }
  document.body.dataset.section = section;
  markSection();
}
