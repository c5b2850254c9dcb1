// The parts that the live table, a photo and a replay share: the layout, the banner, the facts and the list.

import { classes, html, useLayoutEffect, useRef } from "../parts/html.js";
import { badge, icon, signed, worded } from "../parts/words.js";
import { useKeys } from "./keys.js";

/** @import {Markup} from "../parts/html.js" */
/** @import {Banner, Line, Panel, View} from "../server/types.js" */

const LONG_HEADLINE = 64; // characters; a longer one is set smaller

/**
 * @param {{title: string, look: string, banner: Banner, stage?: Markup, under?: Markup, actions?: Markup, side?: Markup,
 *   keys?: import("./keys.js").Keys, children?: Markup}} props `look` holds the classes by which layouts.css arranges it
 */
export function Board({ title, look, banner, stage, under, actions, side, keys = {}, children }) {
  const board = useRef(/** @type {HTMLElement | null} */ (null));
  useKeys(keys);
  // After a tap, Space and Enter go back to being the table's keys.
  const takeFocus = (/** @type {MouseEvent} */ tap) => tap.detail && board.current?.focus({ preventScroll: true });
  return html`
    <section id="board" ref=${board} class=${look} tabindex="-1" aria-labelledby="title">
      <h1 id="title" class="unseen">${title}</h1>
      <div id="banner" role="status" class=${classes({ [banner.tone]: true, long: banner.text.length > LONG_HEADLINE })}>
        <span class="emblem">${icon(banner.tone === "plain" ? "cards" : banner.tone)}</span>
        <strong>${worded(banner.text)}</strong>
        <p>${worded(banner.detail)}</p>
      </div>
      ${stage}
      <div id="under-stage">${under}</div>
      <div id="actions" class="actions" onClickCapture=${takeFocus}>${actions}</div>
      <div id="side">${side}</div>
      ${children}
    </section>`;
}

/** @param {View} view */
export function count({ counted, total }) {
  return html`
    <div id="count">
      <span id="count-text">${counted} of ${total} ${total === 1 ? "card" : "cards"}</span>
      <progress max=${total} value=${counted} aria-labelledby="count-text" />
    </div>`;
}

/** @param {Panel} panel */
export function facts({ title, clock, run_limit: [limit, ...more], outlook }) {
  if (!title) return null;
  return html`
    <div id="facts">
      <h2>${title}</h2>
      <span class="clock">${clock}</span>
      ${limit && html`<p class="fact">${limit}${more.map((text) => html`<small>${text}</small>`)}</p>`}
      ${outlook && html`<p class="fact outlook">${badge(outlook.tone)}${outlook.text}</p>`}
    </div>`;
}

/**
 * A list that keeps its `present` line in view. If it `leads`, the page is scrolled to that line as well.
 * @param {{title: string, lines: Line[], present: number, leads?: boolean, onChoose?: (index: number) => void}} props
 */
export function Lines({ title, lines, present, leads, onChoose }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const item = list.current?.children[present];
    if (!list.current || !(item instanceof HTMLElement)) return;
    list.current.scrollTop = item.offsetTop - (list.current.clientHeight - item.offsetHeight) / 2;
    if (leads) item.scrollIntoView({ block: "nearest" });
  }, [present, lines[present]?.text, leads]);
  // The arrow keys step through the buttons, so they stay out of the way of Tab.
  const item = (/** @type {Line} */ line, /** @type {number} */ index) => html`
    <li aria-current=${index === present ? "step" : null}>
      ${onChoose ? html`<button type="button" tabindex="-1" onClick=${() => onChoose(index)}>${signed(line)}</button>` : signed(line)}
    </li>`;
  return html`
    <section id="list" aria-labelledby="list-title">
      <h2 id="list-title" class="caption">${title}</h2>
      <ol id="lines" ref=${list} class="lines" tabindex="0" aria-labelledby="list-title">${lines.map(item)}</ol>
    </section>`;
}
