// All that is said to the server, and heard from it.

/** @import {Banner, State} from "./types.js" */

const SILENCE = 7000; // milliseconds without even a heartbeat before the connection counts as lost
const RETRY = 1000;
const GONE = "I can't reach freecell-cam.";
const GONE_REMEDY = "Check that it still runs on the computer, and the Wi-Fi. The game is kept, and I keep trying.";

/** This page's name for itself, which is new at each load. */
export const screenName = crypto.randomUUID();

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server did not answer */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @throws {Refusal} with a message for the player
 */
export async function request(path, options) {
  const address = `/page/${path}${path.includes("?") ? "&" : "?"}screen=${screenName}`;
  const response = await fetch(address, options).catch(() => {
    throw new Refusal(`${GONE} Check that it still runs on the computer, and the Wi-Fi.`, 0);
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

/** @param {string} path @param {object} message @param {string} method */
export function send(path, message, method = "POST") {
  return request(path, { method, body: JSON.stringify(message), keepalive: true });
}

/**
 * Follows the state for as long as the page lives. EventSource would hide why the server has refused.
 * @param {(state: State) => void} onState
 * @param {(trouble: Banner) => void} onTrouble
 */
export async function follow(onState, onTrouble) {
  for (let failures = 0; ; failures += 1) {
    let heard = performance.now();
    try {
      for await (const state of states()) {
        failures = 0;
        heard = performance.now();
        onState(state);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      else if (error.status) onTrouble({ tone: "unsure", text: "This screen is not let in.", detail: error.message });
      else if (failures || performance.now() - heard > SILENCE / 2)
        onTrouble({ tone: "unsure", text: GONE, detail: GONE_REMEDY });
    }
    await sleep(RETRY);
  }
}

/** @returns {AsyncGenerator<State>} */
async function* states() {
  const connection = new AbortController();
  let watchdog = setTimeout(() => connection.abort(), SILENCE);
  try {
    const { body } = await request("state", { signal: connection.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done) throw new Refusal(GONE, 0);
      clearTimeout(watchdog);
      watchdog = setTimeout(() => connection.abort(), SILENCE);
      const messages = (unfinished + chunk.value).split("\n\n");
      unfinished = messages.pop() ?? "";
      const newest = messages.filter((message) => message.startsWith("data: ")).pop();
      if (newest) yield JSON.parse(newest.slice("data: ".length));
    }
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/** The picture in a reply, and the width of the frame that it shows. @param {Response} response */
export async function pictureIn(response) {
  const bitmap = await createImageBitmap(await response.blob());
  return { bitmap, width: Number(response.headers.get("Frame-Width")) };
}
