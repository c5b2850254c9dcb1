// All that is said to the server, and heard from it.

/** @import {Banner, State} from "./types.js" */
/** @typedef {(first: State) => Promise<void>} Job */

const SILENCE = 7000; // milliseconds without even a heartbeat before the connection counts as lost
const RETRY = 1000;
const ALIVE_INTERVAL = 3000; // between this page's signs that it still reads its states
const GONE = "I can't reach freecell-cam.";
const GONE_REMEDY = "Check that it still runs on the computer, and the Wi-Fi. The game is kept, and I keep trying.";
const QUIT_HERE = "Your game is kept. You can close this tab.";
const QUIT_ON_PHONE = "Your game is kept. Start it again on the computer, and this page comes back.";

/** Whether this page came over the local network, as on a phone or a tablet. */
export const isPhone = location.protocol === "https:";

/** This page's name for itself, which is new at each load. */
export const screenName = crypto.randomUUID();

/** @type {Job[]} */
const afterRestart = [];
/** @type {(() => void)[]} */
const afterParting = [];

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

/** Has the job done when the program has been started anew, before any of its states is shown. @param {Job} job */
export function whenRestarted(job) {
  afterRestart.push(job);
}

/** Has the job done when the program has quit, or no longer lets this page in. @param {() => void} job */
export function whenTurnedAway(job) {
  afterParting.push(job);
}

/**
 * Follows the state for as long as the page lives. EventSource would hide why the server has refused.
 * @param {(state: State) => void} onState
 * @param {(trouble: Banner) => void} onTrouble
 */
export async function follow(onState, onTrouble) {
  let run = "";
  let hasQuit = false;
  for (let failures = 0; ; failures += 1) {
    let heard = performance.now();
    try {
      for await (const state of states()) {
        [failures, heard, hasQuit] = [0, performance.now(), state.quitting];
        const isRestart = Boolean(run) && run !== state.run;
        if (isRestart) await Promise.all(afterRestart.map((job) => job(state)));
        run = state.run;
        if (isRestart || hasQuit) break; // after a restart, a new connection shows what the jobs have changed
        onState(state);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      else if (error.status) {
        if (error.status === 403) part();
        hasQuit = false;
        onTrouble({ tone: "unsure", text: "This screen is not let in.", detail: error.message });
      } else if (!hasQuit && (failures || performance.now() - heard > SILENCE / 2)) {
        onTrouble({ tone: "unsure", text: GONE, detail: GONE_REMEDY });
      }
    }
    if (hasQuit && !failures) {
      part();
      onTrouble({ tone: "plain", text: "freecell-cam has quit.", detail: isPhone ? QUIT_ON_PHONE : QUIT_HERE });
      if (!isPhone) return; // the next start opens a tab of its own
    }
    await sleep(RETRY);
  }
}

function part() {
  for (const job of afterParting) job();
}

/** @returns {AsyncGenerator<State>} */
async function* states() {
  const connection = new AbortController();
  let watchdog = setTimeout(() => connection.abort(), SILENCE);
  try {
    const { body } = await request("state", { signal: connection.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    let answeredAt = performance.now();
    for (;;) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done) throw new Refusal(GONE, 0);
      clearTimeout(watchdog);
      watchdog = setTimeout(() => connection.abort(), SILENCE);
      // No timer does this, since a hidden tab's timers may wait for a minute.
      if (performance.now() - answeredAt > ALIVE_INTERVAL) {
        answeredAt = performance.now();
        request("alive", { method: "POST" }).catch(() => {});
      }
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

/** Returns the picture in a reply, and the width of the frame that it shows. @param {Response} response */
export async function pictureIn(response) {
  const bitmap = await createImageBitmap(await response.blob());
  return { bitmap, width: Number(response.headers.get("Frame-Width")) };
}
