// When the control that has the focus is drawn again or goes, a browser sends a keyboard user back to the page's top.

const CONTROLS = "a[href], button, input, select, textarea, summary";
const nameOf = (control) =>
  control.dataset.key ?? control.getAttribute("href") ?? control.ariaLabel ?? (control.name || control.textContent);
const isUsable = (control) => !control.disabled && control.checkVisibility({ visibilityProperty: true });

/** Moves the focus to the same control in its new form, or else to what held it. Views that place it are left be. */
export function keepFocus() {
  let held;
  addEventListener("focusin", ({ target }) => {
    const holders = [];
    for (let holder = target.parentElement; holder !== document.body && holder; holder = holder.parentElement)
      holders.push(holder);
    held = target.matches(CONTROLS) && { control: target, name: nameOf(target), holders };
  });
  addEventListener("pointerdown", () => (held = null));
  new MutationObserver(() => {
    if (!held || (held.control.isConnected && !held.control.hidden)) return;
    const { control, name, holders } = held;
    held = null;
    if (![document.body, control].includes(document.activeElement)) return;
    const holder = holders.find((each) => each.isConnected && isUsable(each));
    if (!holder) return;
    const twins = [...holder.querySelectorAll(control.localName)].filter((each) => nameOf(each) === name);
    // One of several Delete buttons is another thing's.
    const same = twins.length === 1 && (control.localName !== "button" || control.dataset.key) && twins.find(isUsable);
    const target = same || holder.closest(".composer")?.querySelector("[data-first]") || holder;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["hidden"] });
}

/** The learner is writing something, or has gone by keyboard to a link or button outside the composer. */
export function isBusyElsewhere() {
  const held = document.activeElement;
  return Boolean(held?.value || held?.matches(":is(a, button):focus-visible:not(.composer *)"));
}
