// The first page, where the player chooses where the picture comes from.

import { isFilming } from "./camera.js";
import { ask } from "./controls.js";
import { prepareQuit } from "./devices.js";
import { cardName, find, inkOf, redraw, SIGNS, svg } from "./dom.js";
import { pairThisDevice } from "./pairing.js";
import { isPhone } from "./server.js";

/** @import {Feed, State} from "./types.js" */

const PICTURED = ["KS 4D QC 9H", "8C JD", "5H TC", "AS 7D 2S"];

export function prepareStart() {
  const columns = PICTURED.flatMap((column, x) =>
    column
      .split(" ")
      .map((card, y) =>
        svg(
          "g",
          { class: inkOf(card), transform: `translate(${42 + x * 72} ${38 + y * 26})` },
          svg("rect", { width: 60, height: 84, rx: 6 }),
          svg("text", { x: 6, y: 18 }, cardName(card)),
          svg("text", { x: 30, y: 62, class: "pip" }, SIGNS[card[1]]),
        ),
      ),
  );
  find("#art-cards", SVGGElement).append(...columns);
  find("#use-phone").hidden = find("#quit-at-start").hidden = isPhone;
  find("#on-phone").hidden = !isPhone;
  find(isPhone ? "#use-camera" : "#use-phone").classList.add("first");
  prepareQuit();
  if (isPhone) pairThisDevice();
}

/** Returns whether another picture may take this one's place, and asks if another device films. @param {Feed} [feed] */
export async function mayReplace(feed) {
  const isAnothers = Boolean(feed?.screen) && !feed?.lost && !isFilming();
  return !isAnothers || ask("Stop the other device's camera?");
}

/** @param {State} state */
export function showStart({ feed, source, network, solver_notice: solverNotice }) {
  find("#watch").hidden = feed.kind === "none" || feed.ended;
  find("#use-camera").hidden = isFilming();
  find("#use-source").hidden = !source || (feed.kind === "source" && !feed.ended);
  redraw(find("#source-name"), source, () => [`Use ${source}`]);
  redraw(find("#solver-note"), solverNotice, () => [solverNotice]);
  const news = isPhone ? "" : newsOf(network);
  find("#network-news").hidden = !news;
  redraw(find("#network-news"), news, () => [news]);
}

/** Says whether a paired phone can join, and what to do next. @param {State["network"]} network */
function newsOf({ is_open: isOpen, trouble, devices }) {
  if (!devices.length) return "";
  if (!isOpen) return trouble || "The local network is closed. Press “Use a phone” to let your paired phone in.";
  const names = [...new Set(devices.filter((device) => device.can_join).map(({ name }) => name))];
  if (!names.length)
    return "This computer has a new address, which your phone does not know. Press “Use a phone”, and scan the code again.";
  return `The local network is open for your ${names.join(" or ")}. Tap freecell-cam on its home screen.`;
}
