// This device as the camera: starting, stopping, and getting the camera back when the system has taken it away.

import { screenName, send, sleep } from "../server/requests.js";
import { FrameSender } from "./frames.js";
import { cameraAfter, cameras, openCamera, preferred, release, rememberCamera } from "./lenses.js";

// In milliseconds.
const RETRY = 700;
const MUTE_PATIENCE = 2000; // an iPhone may leave the track muted for good after a call
const ALLOW = "Allow it in the site's settings, beside the address bar, and try again.";
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: `The browser was not allowed to use the camera. ${ALLOW}`,
  NotFoundError: "This device has no camera. Plug one in, use a phone, or get a hint from a photo.",
  NotReadableError: "The camera is busy. Close other programs that use it, and try again.",
};

/** Returns the name under which this tab was filming before it was reloaded, if it was. */
export const filmedAs = () => sessionStorage.getItem("filming") ?? "";

export class Camera {
  /** What there is to choose from, and what is or would be used. */
  lenses = { labels: /** @type {string[]} */ ([]), chosen: "" };
  torchIsOn = false; // WebKit's own account of it has been stale, and a reopened camera starts dark
  /** @type {MediaStream | null} */
  #stream = null;
  #filming = Promise.resolve();
  #video;
  #onChange;
  #report;

  /** @param {HTMLVideoElement} video @param {() => void} onChange @param {(error?: unknown) => void} report */
  constructor(video, onChange, report) {
    this.#video = video;
    this.#onChange = onChange;
    this.#report = report;
    this.frames = new FrameSender(report);
    this.#listLenses();
    navigator.mediaDevices?.addEventListener("devicechange", () => this.#listLenses());
    document.addEventListener("visibilitychange", () => {
      if (this.#stream && document.hidden) send("feed", { to: "hidden" }).catch(() => {});
    });
  }

  get isFilming() {
    return this.#stream !== null;
  }

  get #track() {
    return this.#stream?.getVideoTracks()[0];
  }

  /**
   * @param {string} resumes the name of the screen whose camera this is, if the game is to go on unbroken
   * @throws {Error} with a message for the player
   */
  async start(resumes = "") {
    this.stop();
    const opened = await this.#open();
    try {
      await send("feed", { to: "camera", resumes });
    } catch (refusal) {
      release(opened);
      throw refusal;
    }
    this.stop(); // it may have been started twice
    this.#stream = opened;
    sessionStorage.setItem("filming", screenName);
    this.#filming = this.#filming.then(() => this.#film()).catch(this.#report);
    await this.#listLenses();
  }

  stop() {
    if (!this.#stream) return;
    release(this.#stream);
    [this.#stream, this.torchIsOn] = [null, false];
    sessionStorage.removeItem("filming");
    this.#onChange();
  }

  /** @param {string} label */
  async choose(label) {
    rememberCamera(label);
    await (this.#stream ? this.start() : this.#listLenses());
  }

  async chooseNext() {
    await this.choose(await cameraAfter(this.#track?.label ?? ""));
  }

  /** @param {boolean} torch */
  async setTorch(torch) {
    const lens = this.#track;
    await lens?.applyConstraints({ ...lens.getConstraints(), advanced: [/** @type {object} */ ({ torch })] });
    this.torchIsOn = torch;
    this.#onChange();
  }

  get hasTorch() {
    return Boolean(/** @type {{torch?: boolean} | undefined} */ (this.#track?.getCapabilities?.())?.torch);
  }

  async #open() {
    if (!navigator.mediaDevices || typeof OffscreenCanvas === "undefined") {
      throw new Error("This browser is too old to film. Update it, or get a hint from a photo.");
    }
    try {
      const opened = await openCamera();
      this.#video.srcObject = opened;
      this.#video.play().catch(() => {}); // it is tried again before each frame
      return opened;
    } catch (error) {
      const name = error instanceof Error ? error.name : "";
      throw new Error(REFUSALS[name] ?? `The camera could not be started (${name}). Reload the page, and try again.`);
    }
  }

  async #listLenses() {
    const all = await cameras();
    this.lenses = { labels: all.map(({ label }) => label), chosen: this.#track?.label ?? preferred(all)?.label ?? "" };
    this.#onChange();
  }

  async #film() {
    let mutedSince = Infinity;
    for (let lens = this.#track; lens; lens = this.#track) {
      mutedSince = lens.muted && !document.hidden ? Math.min(mutedSince, performance.now()) : Infinity;
      if (document.hidden) await sleep(RETRY);
      else if (lens.readyState === "ended" || performance.now() - mutedSince > MUTE_PATIENCE) {
        mutedSince = Infinity;
        await this.#reopen();
      } else if (lens.muted) await sleep(RETRY);
      else await this.frames.offer(this.#video);
    }
  }

  /** Opens the camera anew. A phone takes it away when it locks or rings, and a webcam may be unplugged. */
  async #reopen() {
    const [lost, wasLit] = [this.#stream, this.torchIsOn];
    if (lost) release(lost);
    try {
      const opened = await this.#open();
      if (this.#stream !== lost) return release(opened); // the player has stopped it, or chosen another, meanwhile
      [this.#stream, this.torchIsOn] = [opened, false];
      this.#report();
      if (wasLit) await this.setTorch(true).catch(this.#onChange);
    } catch (error) {
      this.#report(error);
      await sleep(RETRY * 3);
    }
  }
}
