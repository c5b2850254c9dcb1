// Sounds and speech. The server chooses one screen to give them, so each screen tells it what it can give.

import { find } from "./dom.js";
import { listenToHeadset } from "./remote.js";
import { screenName, send, whenRestarted } from "./server.js";

/** @import {Note, Sounding, Speech, State} from "./types.js" */

const NO_VOICE = ["synthesis-failed", "synthesis-unavailable", "voice-unavailable", "language-unavailable"];

/** @type {AudioContext | undefined} */
let audio;
/** @type {Sounding | null} */
let sounding = null;
let [isTapped, hasVoice, isReporting] = [false, "speechSynthesis" in window, false];
let [lastCue, lastSpeech] = [Infinity, 0];

export function prepareSound() {
  // Without this, an iPhone's silent switch mutes the page.
  if ("audioSession" in navigator) Object.assign(navigator.audioSession ?? {}, { type: "playback" });
  // A browser lets sound and speech begin only inside a tap or a key press, and a reload forgets that.
  for (const kind of ["click", "keydown"]) addEventListener(kind, unlock, { capture: true });
  whenRestarted(async () => {
    [lastCue, lastSpeech] = [0, 0]; // the new program counts from the start
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) audio?.resume(); // a lock or a call leaves it interrupted
    reportAbility();
  });
}

/** Gives each sound and sentence once, if this screen is the chosen one. @param {State} state */
export function hear({ view, sound, feed }) {
  const isSpeaker = sound.speaker === screenName;
  const speaks = isSpeaker && ability() === "speech" && view.switched_on.includes("speak");
  const isInPlay = feed.kind !== "none" && !feed.ended;
  sounding = sound;
  reportAbility();
  if (isSpeaker && view.cue.sound && view.cue.number > lastCue) play(sound.tunes[view.cue.sound]);
  lastCue = view.cue.number;
  if (!speaks) hush();
  else if (view.speech && view.speech.number !== lastSpeech) say(view.speech);
  listenToHeadset(isSpeaker && isInPlay && view.switched_on.includes("speak"));
  const notice = find("#sound-notice");
  notice.hidden = !(sound.notice && isInPlay);
  if (notice.textContent !== sound.notice) notice.textContent = sound.notice;
}

function unlock() {
  if (!isTapped && hasVoice) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  isTapped = true;
  audio ??= Object.assign(new AudioContext(), { onstatechange: reportAbility });
  audio.resume().then(reportAbility);
}

function ability() {
  const isAsleep = document.hidden && matchMedia("(pointer: coarse)").matches; // a computer's hidden tab still sounds
  if (!isTapped || isAsleep || audio?.state !== "running") return "none";
  return hasVoice ? "speech" : "sounds";
}

async function reportAbility() {
  if (!sounding || isReporting || (sounding.abilities[screenName] ?? "none") === ability()) return;
  isReporting = true;
  await send("sound", { can_give: ability() }).catch(() => null); // the next state brings another try
  isReporting = false;
}

/** @param {Speech} speech */
function say({ number, text, interrupts }) {
  lastSpeech = number;
  if (interrupts) hush();
  if (!text) return;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" });
  // Some browsers would choose a voice that works only online.
  const english = speechSynthesis.getVoices().filter((voice) => voice.lang.startsWith("en"));
  if (english.some((voice) => !voice.localService)) {
    const local = english.filter((voice) => voice.localService);
    utterance.voice = local.find((voice) => voice.default) ?? local[0] ?? null;
  }
  utterance.onerror = ({ error }) => {
    hasVoice &&= !NO_VOICE.includes(error);
    isTapped &&= error !== "not-allowed";
    reportAbility();
  };
  speechSynthesis.speak(utterance);
}

function hush() {
  if (hasVoice && lastSpeech && (speechSynthesis.speaking || speechSynthesis.pending)) speechSynthesis.cancel();
}

/** @param {Note[]} notes */
function play(notes) {
  if (!audio) return;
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
