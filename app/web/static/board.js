// The parts that the live table, a photo and a replay share: the banner, the diagram and the lists.

import { drawDiagram } from "./diagram.js";
import { badge, figureList, find, findAll, html, icon, lineItem, redraw, worded } from "./dom.js";

/** @import {Banner, Diagram, Line, Panel, Summary} from "./types.js" */

const LONG_HEADLINE = 64; // characters; a longer one is set smaller
const board = find("#board");

/** @param {"table" | "photo" | "replay"} mode */
export function setMode(mode) {
  board.dataset.mode = mode;
  for (const part of findAll("[data-for]")) part.hidden = !part.dataset.for?.includes(mode);
  for (const part of findAll("#count, #stage-offer, #summary, #tips, #mending, #asked")) part.hidden = true;
  showFacts(null);
  showDiagram(null);
  showSummary(find("#review"), null);
  showLines("", []);
}

/** @param {Banner} banner */
export function showBanner(banner) {
  const element = find("#banner");
  redraw(element, banner, () => {
    element.className = `${banner.tone} ${banner.text.length > LONG_HEADLINE ? "long" : ""}`;
    const [text, detail] = [html("strong", {}, ...worded(banner.text)), html("p", {}, ...worded(banner.detail))];
    return [html("span", { class: "emblem" }, icon(banner.tone === "plain" ? "cards" : banner.tone)), text, detail];
  });
}

/** @param {number | null} cards that have been read; null once the table is whole */
export function showCount(cards) {
  find("#count").hidden = cards === null;
  redraw(find("#count-text"), cards, () => [`${cards ?? 0} of 52 cards`]);
  find("#count-bar", HTMLProgressElement).value = cards ?? 0;
}

/** @param {Panel | null} panel */
export function showFacts(panel) {
  const { title, clock, run_limit: [limit, ...more] = [], outlook } = panel ?? {};
  redraw(find("#facts"), [title, clock, limit, more, outlook], () => {
    if (!title) return [];
    const facts = [
      ...(limit ? [html("p", { class: "fact" }, limit, ...more.map((text) => html("small", {}, text)))] : []),
      ...(outlook ? [html("p", { class: "fact outlook" }, badge(outlook.tone), outlook.text)] : []),
    ];
    return [html("h2", {}, title), html("span", { class: "clock" }, clock ?? ""), ...facts];
  });
}

/** @param {Diagram | null} diagram */
export function showDiagram(diagram) {
  redraw(find("#diagram"), diagram, () => (diagram ? [drawDiagram(diagram)] : []));
}

/** @param {HTMLElement} element @param {Summary | null} summary */
export function showSummary(element, summary) {
  redraw(element, summary, () => {
    if (!summary) return [];
    const lines = html("ul", { class: "lines" }, ...summary.lines.map(lineItem));
    return [html("h2", {}, summary.title), figureList(summary.figures), lines];
  });
}

/**
 * @param {string} title
 * @param {Line[]} lines
 * @param {number} present the index of the line to mark and keep in view, or -1
 * @param {boolean} choosable each line is a button, with its index in `data-step`
 */
export function showLines(title, lines, present = -1, choosable = false) {
  const list = find("#lines");
  find("#list").hidden = !title;
  redraw(find("#list-title"), title, () => [title]);
  const redrawn = redraw(list, [lines, choosable], () =>
    lines.map(lineItem).map((item, index) => {
      if (!choosable) return item;
      // The arrow keys step through them, so they stay out of the way of Tab.
      const attributes = { type: "button", tabindex: "-1", "data-step": String(index) };
      return html("li", {}, html("button", attributes, ...item.childNodes));
    }),
  );
  const [marked, item] = [list.querySelector("[aria-current]"), list.children[present]];
  if (!redrawn && marked === (item ?? null)) return;
  marked?.removeAttribute("aria-current");
  if (item instanceof HTMLElement) {
    item.setAttribute("aria-current", "step");
    list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  }
}
