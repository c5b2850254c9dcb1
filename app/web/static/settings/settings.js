// The page of settings and house rules. The server keeps them all.

import { Button, Select, TextPage } from "../parts/controls.js";
import { html, useEffect, useRef, useState } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { send, set, sleep } from "../server/requests.js";
import { localVoices } from "../sound/voice.js";
import { ThisComputer } from "./devices.js";

/** @import {Markup} from "../parts/html.js" */

const STATE_DELAY = 1000; // milliseconds by which the new state may follow the answer to a command
const LEVELS = [
  ["referee", "Referee", "Speaks up for an illegal move, and gives a hint only when you ask."],
  ["warn", "Warn me", "Also ticks at each legal move, and says when the win is gone."],
  ["coach", "Coach", "Also rates the deal, and offers help when you are stuck."],
];
const SPEEDS = [0.5, 0.75, 0.9, 1, 1.25, 1.5, 2];
const SIZES = [
  ["normal", "Normal"],
  ["large", "Large"],
  ["largest", "Largest"],
];
const SAMPLE = "Move the queen of hearts onto the king of spades.";

/** @param {{voice: import("../sound/voice.js").Voice}} props */
export function Settings({ voice }) {
  const { state } = usePage();
  const switches = useForm(state.view.switches, set);
  const rules = useForm(state.rules, (change, all) =>
    send("command", { do: "set-rules", rules: { ...all, ...change } }),
  );
  const { level, voice: chosenVoice, voice_speed: speed } = switches.values;
  const names = useVoiceNames();
  const voices = [...new Set(["", ...names, chosenVoice])].map((name) => [name, name || "The usual one"]);
  const speeds = [...new Set([...SPEEDS, speed])].sort().map((each) => [each, `${Math.round(each * 100)}%`]);
  const levels = LEVELS.map(([value, name, note]) => {
    const onChange = () => switches.change("level", value);
    return labelled(
      name,
      note,
      html`<input type="radio" name="level" checked=${value === level} onChange=${onChange} />`,
    );
  });
  const sample = () => {
    voice.hush();
    voice.say({ text: SAMPLE, voice: chosenVoice, speed });
  };
  const voiceNote = names.length
    ? "Only those that work offline are listed."
    : "This browser has none that works offline.";
  return html`
    <${TextPage} id="settings" title="Settings">
      <h2 id="levels" class="caption">How much help</h2>
      <div class="panel rows" role="radiogroup" aria-labelledby="levels">${levels}</div>
      <h2 class="caption">For the ear</h2>
      <div class="panel rows">
        ${switches.box("sounds", "Sounds", "A buzz for an illegal move, a tune for a win.")}
        ${switches.box("speak", "Speech", "Each illegal move, hint and trouble is told aloud.")}
        ${switches.list("voice", "Voice", voiceNote, voices)}
        ${switches.list("voice_speed", "Speed of speech", "", speeds)}
        ${names.length > 0 && html`<div><${Button} icon="speech" onPress=${sample}>Hear the voice<//></div>`}
        ${switches.box("waves", "Wave for a hint", "Wave an empty hand from side to side over the cards.")}
      </div>
      <h2 class="caption">For the eye</h2>
      <div class="panel rows">
        ${switches.list("text_size", "Text size", "", SIZES)}
        ${switches.box("four_colours", "Four colours", "On the diagram, diamonds are orange and clubs are blue.")}
        ${switches.box("labels", "Label every card", "Otherwise only the doubtful ones keep a label in play.")}
      </div>
      <h2 class="caption">House rules</h2>
      <div class="panel rows">
        ${rules.list(
          "cells",
          "Free cells",
          "Fewer make the game harder.",
          [4, 3, 2, 1, 0].map((each) => [each, each]),
        )}
        ${rules.box("relaxed", "Runs of any length", "No run limit applies.")}
        ${rules.box("from_foundation", "Cards may come back", "From a foundation to a column or a cell.")}
      </div>
      <p class="quiet">A game keeps its rules. New ones apply from the next deal.</p>
      <${ThisComputer} />
    <//>`;
}

/** @type {(name: string, note: string, control: Markup) => Markup} */
const labelled = (name, note, control) => html`<label><span>${name}<small>${note}</small></span>${control}</label>`;

/**
 * Returns the controls for values that the server keeps. A change shows at once, and the changes are sent in order.
 * When the last has been answered, or has failed, what is really in force shows again.
 * @template {object} Values
 * @param {Values} inForce
 * @param {(change: Partial<Values>, all: Values) => Promise<unknown>} save
 */
function useForm(inForce, save) {
  const [{ report }, queue] = [usePage(), useRef(Promise.resolve(/** @type {unknown} */ (null)))];
  const [wanted, setWanted] = useState({});
  const values = { ...inForce, ...wanted };
  const change = async (/** @type {keyof Values} */ field, /** @type {unknown} */ value) => {
    const one = /** @type {Partial<Values>} */ ({ [field]: value });
    const next = { ...wanted, ...one };
    setWanted(next);
    report();
    const fail = (/** @type {Error} */ error) => report(`I could not change that. ${error.message}`);
    queue.current = queue.current.then(() => save(one, values)).catch(fail);
    await queue.current;
    await sleep(STATE_DELAY);
    setWanted((newest) => (newest === next ? {} : newest));
  };
  /** @type {(field: keyof Values, name: string, note: string) => Markup} */
  const box = (field, name, note) =>
    labelled(
      name,
      note,
      html`<input type="checkbox" checked=${values[field]} onChange=${() => change(field, !values[field])} />`,
    );
  /** @type {(field: keyof Values, name: string, note: string, options: unknown[][]) => Markup} */
  const list = (field, name, note, options) =>
    labelled(
      name,
      note,
      html`<${Select} value=${values[field]} options=${options} onChoose=${change.bind(null, field)} />`,
    );
  return { values, change, box, list };
}

function useVoiceNames() {
  const [voices, setVoices] = useState(localVoices);
  useEffect(() => {
    const listening = new AbortController();
    globalThis.speechSynthesis?.addEventListener?.("voiceschanged", () => setVoices(localVoices()), listening);
    return () => listening.abort();
  }, []);
  return voices.map(({ name }) => name);
}
