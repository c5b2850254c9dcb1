// Building the page's elements. Text only ever goes in as text nodes.

/** @import {Figure, Line} from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string>} */
export const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
/** @type {Record<string, string>} */
const SUIT_NAMES = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${selector}`);
  return /** @type {Kind} */ (found);
}

/** @param {string} selector */
export function findAll(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element anew only when what it shows has changed, so that focus, scrolling and screen readers are left be.
 * @param {Element} element
 * @param {unknown} subject
 * @param {() => (Node | string)[]} draw
 */
export function redraw(element, subject, draw) {
  const key = JSON.stringify(subject ?? null);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  element.replaceChildren(...draw());
  return true;
}

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));
}

/** Returns `10♥` for `TH`. @param {string} card */
export function cardName(card) {
  return card[0].replace("T", "10") + SIGNS[card[1]];
}

/** @param {string} card */
export function inkOf(card) {
  return "DH".includes(card[1]) ? "red" : "black";
}

/** Returns "queen of hearts" for `Q♥`. @param {string} name */
export function spoken(name) {
  const rank = name.slice(0, -1);
  return `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[name.slice(-1)]}`;
}

/** Names the cards in a text for screen readers, which would call ♥ "black heart suit". @param {string} text */
export function worded(text) {
  return text
    .split(/((?:10|[2-9AJQK])[♣♦♥♠])/)
    .map((part, index) => (index % 2 ? html("span", { role: "img", "aria-label": spoken(part) }, part) : part));
}

/** Returns the sign of a tone, so that nothing is told by colour alone. @param {string} tone */
export function badge(tone) {
  const name = { legal: "good", illegal: "illegal", lost: "warning" }[tone];
  return html("span", { class: `badge ${tone}`, ...(name ? { role: "img", "aria-label": name } : {}) }, icon(tone));
}

/** @param {Line} line */
export function lineItem(line) {
  return html("li", {}, badge(line.tone), html("span", {}, ...worded(line.text)));
}

/** @param {Figure[]} figures */
export function figureList(figures) {
  const items = figures.map(({ name, value }) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  return html("dl", { class: "figures" }, ...items);
}

/** Says what went wrong, where it cannot scroll out of sight. With no cause, it goes away. @param {unknown} [cause] */
export function alertOf(cause) {
  const text = cause instanceof Error ? cause.message : String(cause ?? "");
  const strip = find("#alert");
  redraw(strip, text, () => {
    const close = html("button", { type: "button", "aria-label": "Dismiss" }, icon("illegal"));
    close.addEventListener("click", () => alertOf());
    return text ? [icon("lost"), html("span", {}, ...worded(text)), close] : [];
  });
  strip.hidden = !text;
  placeAlert();
}

/** Puts the alert at the top of the open dialog, which would hide it, or else at the top of the page. */
export function placeAlert() {
  const [strip, parent] = [find("#alert"), document.querySelector("dialog[open]") ?? find("main")];
  if (strip.parentElement === parent) return;
  parent.prepend(strip);
  if (!strip.hidden && parent instanceof HTMLDialogElement) parent.scrollTop = 0;
}
