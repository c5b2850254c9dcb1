// The browser's voice. Only one that speaks on this device is ever used, since any other sends our words away.

/** @import {Speech} from "../server/types.js" */

const AFTER_CANCEL = 250; // milliseconds; before Safari 27, cancelling also drops a sentence that follows at once
const NO_VOICE = ["synthesis-failed", "synthesis-unavailable", "voice-unavailable", "language-unavailable"];
const PLAIN_ON_APPLE = /^(Samantha|Daniel|Karen)\b/; // Apple's list begins with novelties

export function localVoices() {
  const all = globalThis.speechSynthesis?.getVoices() ?? [];
  return all.filter((voice) => voice.localService && voice.lang.startsWith("en"));
}

/** Returns the voice of that name or, if this device lacks it, its usual one. @param {string} name */
function voiceNamed(name) {
  const all = localVoices();
  const defaults = all.filter((voice) => voice.default); // Safari calls every voice the default
  const usual = defaults.length === 1 ? defaults[0] : all.find((voice) => PLAIN_ON_APPLE.test(voice.name));
  return all.find((voice) => voice.name === name) ?? usual ?? all.at(0);
}

export class Voice {
  #isBroken = false;
  #isUnlocked = false;
  #hasSpoken = false;
  /** @type {SpeechSynthesisUtterance[] | null} what is to be said once a cancellation has passed, if one has not */
  #waiting = null;

  get canSpeak() {
    return this.#isUnlocked && !this.#isBroken && localVoices().length > 0;
  }

  /** Call it inside a tap, where alone speech may begin. Chrome lists its voices late, and needs no more than a tap. */
  unlock() {
    if (!this.#isUnlocked) this.say({ text: "", voice: "", speed: 1 });
    this.#isUnlocked = true;
  }

  /** @param {Pick<Speech, "text" | "voice" | "speed">} speech */
  say({ text, voice: name, speed }) {
    const voice = voiceNamed(name);
    if (!voice) return;
    const utterance = new SpeechSynthesisUtterance(text);
    Object.assign(utterance, { voice, lang: voice.lang, rate: speed });
    utterance.onerror = ({ error }) => {
      this.#isBroken ||= Boolean(text) && NO_VOICE.includes(error);
      this.#isUnlocked &&= error !== "not-allowed";
    };
    this.#hasSpoken ||= Boolean(text);
    if (this.#waiting) this.#waiting.push(utterance);
    else speechSynthesis.speak(utterance);
  }

  hush() {
    if (this.#waiting) this.#waiting = [];
    else if (this.#hasSpoken && (speechSynthesis.speaking || speechSynthesis.pending)) {
      speechSynthesis.cancel();
      this.#waiting = [];
      setTimeout(() => {
        for (const utterance of this.#waiting ?? []) speechSynthesis.speak(utterance);
        this.#waiting = null;
      }, AFTER_CANCEL);
    }
  }
}
