// Asking for a hint from the table, with a headset's play button or a presenter's clicker.

import { alertOf, find } from "./dom.js";
import { send } from "./server.js";

const CLICKER_KEYS = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", "MediaPlayPause"];
const HUM_RATE = 8000; // samples a second
const HUM_SECONDS = 6; // a browser gives the media buttons only to a sound of more than five

/** @type {HTMLAudioElement | undefined} */
let hum;
let isListening = false;

export function prepareRemote() {
  addEventListener("keydown", (event) => {
    const board = find("#board");
    const isAtTable = !board.hidden && board.dataset.mode === "table" && !document.querySelector("dialog[open]");
    const isTyping = event.target instanceof Element && event.target.matches("input, select, [tabindex='0']");
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (!CLICKER_KEYS.includes(event.key) || !isAtTable || isTyping || hasModifier) return;
    event.preventDefault();
    if (!event.repeat) askForHint();
  });
  // An iPhone lets a sound be started later only if it has once been started inside a tap.
  addEventListener("click", () => (isListening || !hum) && startHum(), { capture: true });
  for (const action of /** @type {const} */ (["play", "pause"])) {
    navigator.mediaSession?.setActionHandler(action, () => {
      startHum();
      askForHint();
    });
  }
}

/** A headset's button reaches the page that is playing something, so this one plays a hum. @param {boolean} wanted */
export function listenToHeadset(wanted) {
  if (wanted === isListening) return;
  isListening = wanted;
  if (wanted) startHum();
  else hum?.pause();
}

function askForHint() {
  send("command", { do: "press", action: "hint" }).catch(alertOf);
}

function startHum() {
  hum ??= Object.assign(new Audio(URL.createObjectURL(inaudibleWave())), { loop: true });
  hum.play().catch(() => null); // the next tap tries again
  if (!isListening) hum.pause();
}

/** Returns a WAV file of 10 Hz at a thousandth of full scale. Some browsers pass over true silence. */
function inaudibleWave() {
  const samples = Int16Array.from(
    { length: HUM_RATE * HUM_SECONDS },
    (_, index) => 32 * Math.sin((2 * Math.PI * 10 * index) / HUM_RATE),
  );
  const format = [
    Uint32Array.of(16),
    Uint16Array.of(1, 1),
    Uint32Array.of(HUM_RATE, 2 * HUM_RATE),
    Uint16Array.of(2, 16),
  ];
  const [whole, data] = [Uint32Array.of(36 + samples.byteLength), Uint32Array.of(samples.byteLength)];
  return new Blob(["RIFF", whole, "WAVEfmt ", ...format, "data", data, samples], { type: "audio/wav" });
}
