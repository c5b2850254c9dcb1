// Passing remarks. Each floats over the page for a moment, and one that still holds then moves beside the picture.

import { find, html, redraw, worded } from "./dom.js";

const TOAST = 9000; // milliseconds: a little longer than NOTICE_SECONDS in app/session/session.py

let timer = 0;
let floating = ""; // the latest toast's text
let current = ""; // the server's notice
/** @type {Set<string>} */
const lasting = new Set(); // notices that have outlived their toast, and are not floated again

/** @param {string} text */
export function toast(text) {
  floating = text;
  find("#notice").replaceChildren(...worded(text));
  clearTimeout(timer);
  timer = setTimeout(() => {
    find("#notice").replaceChildren();
    if (current === text) lasting.add(text);
    else if (current && !lasting.has(current)) toast(current);
    showLasting();
  }, TOAST);
}

/** @param {string} text the notice in the server's newest state */
export function showNotice(text) {
  if (text === current) return;
  if (current && current === floating) find("#notice").replaceChildren(); // it is no longer true
  current = text;
  if (text && !lasting.has(text)) toast(text);
  showLasting();
}

/** Tells of saved files that could not be read, until the player has seen each. @param {string[]} texts */
export function showFileNotices(texts) {
  const unseen = texts.filter((text) => !sessionStorage.getItem(`seen ${text}`));
  redraw(find("#file-notices"), unseen, () =>
    unseen.map((text) => {
      const button = html("button", { type: "button" }, "OK");
      button.addEventListener("click", () => {
        sessionStorage.setItem(`seen ${text}`, "yes");
        showFileNotices(texts);
      });
      return html("li", {}, html("span", {}, text), button);
    }),
  );
}

function showLasting() {
  const text = lasting.has(current) ? current : "";
  redraw(find("#lasting-notice"), text, () => (text ? worded(text) : []));
}
