// The first page, where the player chooses where the picture comes from.

import { isFilming } from "./camera.js";
import { cardName, find, inkOf, redraw, SIGNS, svg } from "./dom.js";

/** @import {State} from "./types.js" */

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
  const onPhone = location.protocol === "https:";
  find("#use-phone").hidden = onPhone;
  find(onPhone ? "#use-camera" : "#use-phone").classList.add("first");
}

/** @param {State} state */
export function showStart({ feed, source }) {
  find("#watch").hidden = feed.kind === "none" || feed.ended;
  find("#use-camera").hidden = isFilming();
  find("#use-source").hidden = !source || (feed.kind === "source" && !feed.ended);
  redraw(find("#source-name"), source, () => [`Use ${source}`]);
}
