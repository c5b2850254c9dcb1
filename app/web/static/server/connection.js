// Following the server's state, and saying why none comes.

import { isPhone, Refusal, request, sleep } from "./requests.js";

/** @import {State} from "./types.js" */
/** @typedef {{text: string, detail: string, isFinal?: boolean, mayReload?: boolean}} Trouble a final one ends all use */

// In milliseconds.
const SILENCE = 7000; // without even a heartbeat before the connection counts as lost
const RETRY = 1000;
const ALIVE_INTERVAL = 3000; // between this page's signs that it still reads its states
// Tries are counted, and not seconds, so that a locked phone uses none up.
const TRIES = { beforeAdvice: 10, most: 600 };

const text = "I can't reach freecell-cam.";
const GONE = { text, detail: "Check that it still runs on the computer, and the Wi-Fi. The game is kept." };
// A script cannot tell a refused certificate from a lost network, and only a reload shows the browser's warning.
const RELOAD = "If it is running, reload this page, and accept the certificate's warning again if one comes.";
const LONG_GONE = { text, detail: `${RELOAD} The game is kept.`, mayReload: true };
const GIVEN_UP = { text, detail: `I have stopped trying. ${isPhone ? RELOAD : "Start it again."}`, isFinal: true };
const NEXT_TIME = isPhone ? "Start it again on the computer, and reload this page." : "You can close this tab.";
const QUIT = { text: "freecell-cam has quit.", detail: `Your game is kept. ${NEXT_TIME}`, isFinal: true };
/** @type {Record<string, string>} */
const TURNED_AWAY = {
  "no-token": "This page is out of date.",
  "not-paired": "Scan the code again.",
  "shut-out": "Phones are shut out.",
};
const SHUT_OUT = {
  text: TURNED_AWAY["shut-out"],
  detail: "To play here again, press “Use a phone” on the computer.",
  isFinal: true,
};

/**
 * Follows the state for as long as there is hope of one. EventSource would hide why the server has refused.
 * @param {(state: State) => void} onState
 * @param {(trouble: Trouble) => void} onTrouble
 * @param {(first: State) => Promise<void>} onRestart is awaited before any state of a program that was started anew
 */
export async function follow(onState, onTrouble, onRestart) {
  let run = "";
  let isDismissed = false; // the server has said why it is silent, which a failure to connect must not replace
  let isShutOut = false; // the last state said that the network is closed, after which a refusal may not get through
  for (let failures = 0; failures < TRIES.most; failures += 1) {
    let heard = performance.now();
    try {
      for await (const state of states()) {
        [failures, heard, isDismissed] = [0, performance.now(), state.quitting];
        const isRestart = Boolean(run) && run !== state.run;
        if (isRestart) await onRestart(state);
        [run, isShutOut] = [state.run, isPhone && !state.network.is_open];
        if (state.quitting) onTrouble(QUIT);
        if (state.quitting && !isPhone) return; // the next start opens a tab of its own
        if (state.quitting || isRestart) break; // after a restart, a new connection shows what has been changed
        onState(state);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      else if (error.status) {
        isDismissed = error.status === 403;
        const refused = { text: TURNED_AWAY[error.turnedAway] ?? text, detail: error.message, isFinal: isDismissed };
        onTrouble(error.turnedAway === "shut-out" ? SHUT_OUT : refused);
      } else if (isShutOut && !isDismissed) {
        isDismissed = true;
        onTrouble(SHUT_OUT);
      } else if (!isDismissed && (failures || performance.now() - heard > SILENCE / 2)) {
        onTrouble(isPhone && failures >= TRIES.beforeAdvice ? LONG_GONE : GONE);
      }
    }
    await sleep(RETRY);
  }
  if (!isDismissed) onTrouble(GIVEN_UP);
}

/** @returns {AsyncGenerator<State>} */
async function* states() {
  const connection = new AbortController();
  let watchdog = setTimeout(() => connection.abort(new Refusal()), SILENCE);
  try {
    const { body } = await request("state", { signal: connection.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    let answeredAt = performance.now();
    for (;;) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done) throw new Refusal();
      clearTimeout(watchdog);
      watchdog = setTimeout(() => connection.abort(new Refusal()), SILENCE);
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
