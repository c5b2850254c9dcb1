// Buttons, dialogs, and the strip that says what went wrong.

import { html, useLayoutEffect, useRef } from "./html.js";
import { usePage, useWindowEvent } from "./page.js";
import { icon, worded } from "./words.js";

/** @import {Markup} from "./html.js" */

const DOUBLE_TAP = { milliseconds: 350, pixels: 20 };

/**
 * A button that reports its job's failure. It takes no second press while the job runs, unless it `repeats`.
 * @param {{onPress: () => unknown, icon?: string, keys?: string, repeats?: boolean, children: Markup}} props
 */
export function Button({ onPress, icon: sign, keys, repeats, children, ...rest }) {
  const [{ report }, isBusy] = [usePage(), useRef(false)];
  const press = async () => {
    if (isBusy.current && !repeats) return;
    isBusy.current = true;
    report();
    try {
      await onPress();
    } catch (error) {
      report(error);
    }
    isBusy.current = false;
  };
  return html`
    <button type="button" aria-keyshortcuts=${keys} data-repeats=${repeats} onClick=${press} ...${rest}>
      ${sign && icon(sign)}${children}
    </button>`;
}

/** Drops the second half of a double click or tap, which would land on whatever the first has put there. */
export function useSingleClicks() {
  const last = useRef(/** @type {MouseEvent | null} */ (null));
  const onClick = (/** @type {MouseEvent} */ click) => {
    if (!click.detail) return; // it comes from a key or a script
    const isSecond = click.detail > 1 || isDoubleTap(last.current, click);
    const control = click.target instanceof Element && click.target.closest("a, button");
    last.current = click;
    if (!isSecond || !control || control.closest("[data-repeats]")) return;
    click.preventDefault();
    click.stopPropagation();
  };
  useWindowEvent("click", onClick, true);
}

/** Not every touch screen counts taps as a mouse counts clicks. @param {MouseEvent | null} first @param {MouseEvent} second */
function isDoubleTap(first, second) {
  if (!first || !matchMedia("(pointer: coarse)").matches) return false;
  const apart = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds && apart < DOUBLE_TAP.pixels;
}

/** @param {{id: string, title: string, isOpen?: boolean, onClose: () => void, children: Markup}} props */
export function Dialog({ id, title, isOpen = true, onClose, children, ...rest }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const element = dialog.current;
    if (isOpen) element?.showModal();
    return () => element?.close(); // which gives the focus back
  }, [isOpen]);
  // Escape is heard at once as `cancel`. Its `close` comes later, and would eat a tap that opens the dialog again.
  const onClosed = () => isOpen && dialog.current && !dialog.current.open && onClose();
  const onClick = (/** @type {MouseEvent} */ { target, clientX: x, clientY: y }) => {
    const box = target === dialog.current && dialog.current?.getBoundingClientRect();
    if (box && (x < box.left || x > box.right || y < box.top || y > box.bottom)) onClose();
  };
  return html`
    <dialog id=${id} ref=${dialog} aria-labelledby="${id}-title" onCancel=${onClose} onClose=${onClosed}
      onClick=${onClick} ...${rest}>
      ${isOpen && html`<${Alert} />`}
      <h2 id="${id}-title">${worded(title)}</h2>
      ${children}
      <button type="button" class="close" aria-label="Close" onClick=${onClose}>${icon("illegal")}</button>
    </dialog>`;
}

/** It stands at the top of the page and of any dialog, where it cannot scroll out of sight. */
export function Alert() {
  const { alert, report } = usePage();
  const dismiss = html`<button type="button" aria-label="Dismiss" onClick=${() => report()}>${icon("illegal")}</button>`;
  return alert && html`<div class="alert" role="alert">${icon("lost")}<span>${worded(alert)}</span>${dismiss}</div>`;
}

/** A page that is not the board. @param {{id: string, title: string, isWide?: boolean, children: Markup}} props */
export function TextPage({ id, title, isWide, children }) {
  return html`
    <section id=${id} class=${isWide ? "page" : "page narrow"} tabindex="-1" aria-labelledby="title">
      <h1 id="title">${title}</h1>
      ${children}
    </section>`;
}

/** @param {{value: unknown, options: [unknown, string][], onChoose: (value: any) => void}} props */
export function Select({ value, options, onChoose }) {
  const onChange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    onChoose(options[target.selectedIndex][0]);
  return html`
    <select value=${String(value)} onChange=${onChange}>
      ${options.map(([each, words]) => html`<option value=${String(each)}>${words}</option>`)}
    </select>`;
}
