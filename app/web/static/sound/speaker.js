// Sounds and speech. The server chooses one screen to give them, so each screen tells it what it can give.

import { screenName, send } from "../server/requests.js";
import { Headset } from "./headset.js";
import { Voice } from "./voice.js";

/** @import {Note, State} from "../server/types.js" */

export class Speaker {
  voice = new Voice();
  #headset;
  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {State | undefined} */
  #last;
  #lastSpeech = 0;
  #isSpeaking = false;
  #isReporting = false;

  /** @param {() => void} onHeadsetButton */
  constructor(onHeadsetButton) {
    this.#headset = new Headset(onHeadsetButton);
    // Without this, an iPhone's silent switch mutes the page.
    if ("audioSession" in navigator) Object.assign(navigator.audioSession ?? {}, { type: "playback" });
    // A browser lets sound and speech begin only inside a tap or a key press, and a reload forgets that.
    for (const kind of ["click", "keydown"]) addEventListener(kind, () => this.#unlock(), { capture: true });
    globalThis.speechSynthesis?.addEventListener?.("voiceschanged", () => this.#reportAbility());
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.#audio?.resume(); // a lock or a call leaves it interrupted
      this.#reportAbility();
    });
  }

  /** Gives each sound and sentence once, if this screen is the chosen one. @param {State} state */
  hear(state) {
    const [last, { view, sound, feed }] = [this.#last, state];
    const isRestart = last && last.run !== state.run; // the new program counts from the start
    const lastCue = isRestart ? 0 : (last?.view.cue.number ?? Infinity);
    if (isRestart) this.#lastSpeech = 0;
    this.#last = state;
    this.#reportAbility();

    const isChosen = sound.speaker === screenName;
    if (isChosen && view.cue.sound && view.cue.number > lastCue) this.#play(sound.tunes[view.cue.sound]);
    const speaks = isChosen && view.switches.speak && this.#ability() === "speech";
    if (this.#isSpeaking && !speaks) this.voice.hush();
    this.#isSpeaking = speaks;
    if (speaks && view.speech && view.speech.number !== this.#lastSpeech) {
      this.#lastSpeech = view.speech.number;
      if (view.speech.interrupts) this.voice.hush();
      if (view.speech.text) this.voice.say(view.speech);
    }
    this.#headset.listen(isChosen && view.switches.speak && feed.kind !== "none" && !feed.ended);
  }

  stop() {
    this.voice.hush();
    this.#headset.listen(false);
  }

  #unlock() {
    this.voice.unlock();
    this.#audio ??= Object.assign(new AudioContext(), { onstatechange: () => this.#reportAbility() });
    this.#audio.resume().then(() => this.#reportAbility());
  }

  #ability() {
    const isAsleep = document.hidden && matchMedia("(pointer: coarse)").matches; // a computer's hidden tab still sounds
    if (isAsleep || this.#audio?.state !== "running") return "none";
    return this.voice.canSpeak ? "speech" : "sounds";
  }

  async #reportAbility() {
    const known = this.#last?.sound.abilities;
    if (!known || this.#isReporting || (known[screenName] ?? "none") === this.#ability()) return;
    this.#isReporting = true;
    await send("sound", { can_give: this.#ability() }).catch(() => null); // the next state brings another try
    this.#isReporting = false;
  }

  /** @param {Note[]} notes */
  #play(notes) {
    const audio = this.#audio;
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
}
