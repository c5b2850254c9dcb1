// The live table.

import { showBanner, showCount, showDiagram, showFacts, showLines, showSummary } from "./board.js";
import { isFilming } from "./camera.js";
import { find, redraw } from "./dom.js";
import { showScene } from "./stage.js";

/** @import {Banner, Feed, State} from "./types.js" */

/** @param {State} state @param {Banner | null} trouble with this screen's connection */
export function showTable({ view, feed }, trouble) {
  const { panel, phase, summary } = view;
  const dealing = phase === "dealing";
  showBanner(trouble ?? (feed.ended ? afterTheEnd(view.banner, feed) : view.banner));
  showScene(view.scene, !dealing, dealing || localStorage.getItem("label-all") === "true");
  showCount(dealing && !feed.ended ? view.counted : null);
  showFacts(feed.ended && dealing ? null : panel);
  showDiagram(panel?.diagram ?? null);
  find("#tips").hidden = Boolean(panel?.diagram) || feed.ended || feed.kind === "demo";
  find("#stage").classList.toggle("stale", Boolean(trouble) || feed.lost);

  const { moves = [], plan = [] } = panel ?? {};
  find("#board").classList.toggle("planning", plan.length > 0);
  if (plan.length) {
    const present = plan.findIndex((line) => line.tone === "hint");
    showLines("The plan", plan, present);
  } else showLines(dealing ? "" : "Moves", moves, moves.length - 1);

  find("#summary").hidden = !summary;
  showSummary(find("#summary-body"), summary);
  find("#summary-new-game").hidden = feed.ended;
  find("#summary-camera").hidden = !feed.ended;
  if (summary) find("#summary-replay", HTMLAnchorElement).hash = `#games/${summary.game}`;

  const offer = trouble ? "" : offerFor(feed);
  find("#stage-offer").hidden = !offer;
  redraw(find("#stage-button"), offer, () => [offer]);
}

/** Returns a banner that asks nothing more of the table. @param {Banner} last @param {Feed} feed @returns {Banner} */
function afterTheEnd(last, { kind }) {
  const ended = `The ${kind === "demo" ? "demo" : "video"} has ended.`;
  if (last.tone === "plain" || last.tone === "unsure") return { tone: "plain", text: ended, detail: "" };
  return { ...last, detail: last.tone === "hint" ? `${last.detail} ${ended}` : ended };
}

/** Returns the way on when no more pictures will come by themselves. @param {Feed} feed */
function offerFor(feed) {
  if (feed.ended) return feed.kind === "demo" ? "Watch the demo again" : "Play the video again";
  if (!feed.lost || isFilming()) return "";
  const wasThisKind = (feed.kind === "phone") === (location.protocol === "https:");
  return wasThisKind ? "Use this camera" : "";
}
