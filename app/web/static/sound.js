// Sounds, speech and keeping the screen awake.

/** @import {Cue, Note} from "./types.js" */

/** @type {AudioContext | undefined} */
let audio;
/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;
let mustStayAwake = false;

/** A browser lets sound and speech begin only inside a tap or a key press. */
export function prepareSound() {
  const unlock = () => {
    if (!audio) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
    audio ??= new AudioContext();
    audio.resume();
    wakeLock?.then((lock) => {
      if (lock && !lock.released) return;
      wakeLock = null; // some browsers grant it only after a tap
      stayAwake(mustStayAwake);
    });
  };
  for (const kind of ["click", "keydown"]) addEventListener(kind, unlock, { capture: true });
  document.addEventListener("visibilitychange", () => {
    wakeLock = null; // the browser lets it go when the page is hidden
    stayAwake(mustStayAwake);
  });
}

/** @param {Cue} cue @param {Record<string, Note[]>} tunes */
export function giveCue({ sound, speech }, tunes) {
  if (sound) play(tunes[sound]);
  if (speech && window.speechSynthesis) {
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(speech), { lang: "en" }));
  }
}

/** @param {boolean} wanted */
export function stayAwake(wanted) {
  mustStayAwake = wanted;
  if (wanted && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}

/** @param {Note[]} notes */
function play(notes) {
  if (audio?.state !== "running") return;
  let time = audio.currentTime;
  for (const [frequency, seconds, loudness] of notes) {
    const [oscillator, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, time).linearRampToValueAtTime(loudness, time + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, time + seconds);
    oscillator.connect(volume).connect(audio.destination);
    oscillator.start(time);
    time += seconds;
    oscillator.stop(time);
  }
}
