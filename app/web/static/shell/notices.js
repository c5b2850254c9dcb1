// Remarks, questions and farewells, which may come on any page.

import { Dialog, TextPage } from "../parts/controls.js";
import { html, useEffect, useState } from "../parts/html.js";
import { isPhone } from "../server/requests.js";

/** @import {Trouble} from "../server/connection.js" */

const TOAST = 9000; // milliseconds: a little longer than the server keeps a passing notice
const reload = html`<button type="button" class="primary" onClick=${() => location.reload()}>Reload</button>`;

/**
 * A remark floats over the page for a moment. A notice that still holds then is `lasting`, and does not float again.
 * @param {string} notice that of the server's newest state
 */
export function useRemarks(notice) {
  const [own, setOwn] = useState({ text: "" });
  const [outlived, setOutlived] = useState(/** @type {string[]} */ ([]));
  const afterToast = (/** @type {() => void} */ job) => {
    const timer = setTimeout(job, TOAST);
    return () => clearTimeout(timer);
  };
  const toast = (/** @type {string} */ text) => setOwn({ text });
  const lasting = outlived.includes(notice) ? notice : "";
  useEffect(() => (own.text ? afterToast(() => toast("")) : undefined), [own]);
  useEffect(() => {
    if (!notice || lasting) return;
    toast("");
    return afterToast(() => setOutlived([...outlived, notice]));
  }, [notice]);
  return { floating: own.text || (lasting ? "" : notice), lasting, toast };
}

/** Returns a function that asks a question, and the dialog in which it is answered. */
export function useQuestion() {
  const [open, setOpen] = useState(/** @type {{text: string, resolve: (isYes: boolean) => void} | null} */ (null));
  /** @param {string} text @returns {Promise<boolean>} */
  const ask = (text) => new Promise((resolve) => setOpen({ text, resolve }));
  const answer = (/** @type {boolean} */ isYes) => () => {
    setOpen(null);
    open?.resolve(isYes);
  };
  const dialog = html`
    <${Dialog} id="question" title=${open?.text} onClose=${answer(false)}>
      <div class="row">
        <button type="button" class="primary" autofocus onClick=${answer(true)}>Yes</button>
        <button type="button" onClick=${answer(false)}>No</button>
      </div>
    <//>`;
  return { ask, question: open && dialog };
}

/** Tells of saved files that could not be read, until the player has seen each. @param {{texts: string[]}} props */
export function FileNotices({ texts }) {
  const [seen, setSeen] = useState(() => /** @type {string[]} */ (JSON.parse(sessionStorage.getItem("seen") ?? "[]")));
  useEffect(() => sessionStorage.setItem("seen", JSON.stringify(seen)), [seen]);
  const notice = (/** @type {string} */ text) =>
    html`<p class="alert"><span>${text}</span><button type="button" onClick=${() => setSeen([...seen, text])}>OK</button></p>`;
  return texts.filter((text) => !seen.includes(text)).map(notice);
}

/** @param {Trouble} trouble @param {boolean} isInBanner it is told already, and only its remedy is needed */
export function troubleStrip({ text, detail, mayReload }, isInBanner) {
  if (isInBanner) return mayReload && html`<div id="reload">${reload}</div>`;
  return html`<div class="alert" role="alert"><span>${text} ${detail}</span>${mayReload && reload}</div>`;
}

/** It takes the whole page, so that no button is left that can do nothing. @param {Trouble} trouble */
export function farewell({ text, detail }) {
  return html`
    <main><div role="alert">
      <${TextPage} id="farewell" title=${text}><p class="lead">${detail}</p>${isPhone && reload}<//>
    </div></main>`;
}
