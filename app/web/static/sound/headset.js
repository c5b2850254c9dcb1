// Asking for a hint with a headset's play button. It reaches the page that is playing something, so this one hums.

const HUM_RATE = 8000; // samples a second
const HUM_SECONDS = 6; // a browser gives the media buttons only to a sound of more than five

export class Headset {
  /** @type {HTMLAudioElement | undefined} */
  #hum;
  #isListening = false;

  /** @param {() => void} onButton */
  constructor(onButton) {
    // An iPhone lets a sound be started later only if it has once been started inside a tap.
    addEventListener("click", () => (this.#isListening || !this.#hum) && this.#startHum(), { capture: true });
    for (const action of /** @type {const} */ (["play", "pause"])) {
      navigator.mediaSession?.setActionHandler(action, () => {
        this.#startHum();
        onButton();
      });
    }
  }

  /** @param {boolean} wanted */
  listen(wanted) {
    if (wanted === this.#isListening) return;
    this.#isListening = wanted;
    if (wanted) this.#startHum();
    else this.#hum?.pause();
  }

  #startHum() {
    this.#hum ??= Object.assign(new Audio(URL.createObjectURL(inaudibleWave())), { loop: true });
    this.#hum.play().catch(() => null); // the next tap tries again
    if (!this.#isListening) this.#hum.pause();
  }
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
