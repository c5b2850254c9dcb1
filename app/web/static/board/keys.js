// The keyboard. A letter only ever presses the button that names it in `aria-keyshortcuts`, or says that none does.

import { usePage, useWindowEvent } from "../parts/page.js";

/** @typedef {Record<string, (event: KeyboardEvent) => unknown>} Keys jobs for keys that have no button, by their names */

/** @param {Keys} others */
export function useKeys(others) {
  const { toast } = usePage();
  useWindowEvent("keydown", (/** @type {KeyboardEvent} */ event) => {
    const { key, target } = event;
    const dialog = document.querySelector("dialog[open]");
    if (event.ctrlKey || event.metaKey || event.altKey || (dialog && dialog.id !== "menu")) return;
    if (!(target instanceof Element) || target.matches("input, select")) return;
    if (["Enter", " "].includes(key) && target.matches("button, a")) return;
    const name = { " ": "Space", "/": "?" }[key] ?? (key.length === 1 ? key.toUpperCase() : key);
    const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}"]`);
    if (button instanceof HTMLElement) {
      event.preventDefault();
      if (!event.repeat) button.click();
    } else if (key in others && !dialog) others[key](event);
    else if (/^[A-Z]$/.test(name)) toast(`The key ${name} does nothing here.`);
  });
}
