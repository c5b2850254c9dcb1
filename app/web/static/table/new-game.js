// Beginning a game: shuffled, a Microsoft deal by its level or its number, or from another page.

import { Dialog, Select } from "../parts/controls.js";
import { html, useState } from "../parts/html.js";
import { useLatest, usePage } from "../parts/page.js";
import { fetchJson, send } from "../server/requests.js";

const LEVELS = [["", "Any"], ...["Easy", "Medium", "Hard", "Very hard"].map((words) => [words.toLowerCase(), words])];

/** Sends a command that begins a game, unless the player keeps the present one. @param {import("../parts/page.js").Page} page @param {object} command */
export async function beginGame({ state, ask, go }, command) {
  if (state.would_give_up && !(await ask("Give up the game on the table?"))) return;
  await send("command", command);
  go("table");
}

/** It stays open while a deal is sought. A change of mind, or closing it, ends the search. @param {{onClose: () => void}} props */
export function NewGame({ onClose }) {
  const [{ state, report }, latest] = [usePage(), useLatest()];
  const [{ level, number, isStarting }, setForm] = useState({ level: "", number: "", isStarting: false });
  /** A deal is chosen in one way only, so each field clears the other. @param {object} field */
  const choose = (field) => {
    latest();
    setForm({ level: "", number: "", isStarting: false, ...field });
  };
  const start = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (isStarting) return;
    const signal = latest();
    setForm({ level, number, isStarting: true });
    try {
      const deal = level ? await fetchJson(`deal?level=${encodeURIComponent(level)}`, { signal }) : Number(number);
      await send("command", { do: "new-game", deal: deal || null });
      onClose();
    } catch (error) {
      if (!signal.aborted) choose({ level, number });
      report(error);
    }
  };
  const onNumber = (/** @type {{target: HTMLInputElement}} */ { target }) => choose({ number: target.value });
  return html`
    <${Dialog} id="new-game" title="New game" onClose=${onClose}>
      <form onSubmit=${start}>
        <p class="quiet">Shuffle and deal as you like. Or choose a Microsoft deal, by its level or its number:
          then show any card to the camera, and you are told its place.</p>
        <label class="field">Level
          <${Select} value=${level} options=${LEVELS} onChoose=${(/** @type {string} */ level) => choose({ level })} />
        </label>
        <label class="field">Deal number
          <input type="number" inputmode="numeric" min="1" max="8589934591" placeholder="None" autofocus
            value=${number} onInput=${onNumber} />
        </label>
        ${state.would_give_up && html`<p class="quiet">The game on the table counts as given up.</p>`}
        <button type="submit" class="primary" aria-live="polite">${isStarting && level ? "Looking for a deal…" : "Start"}</button>
      </form>
    <//>`;
}
