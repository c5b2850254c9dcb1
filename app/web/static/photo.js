// The Photo page. It asks about cards that are in doubt, shows a corrected board for a glance, and then gives the hint.

import { showBanner, showCount, showDiagram, showFacts } from "./board.js";
import { onPress } from "./controls.js";
import { alertOf, cardName, find, html, inkOf, redraw, spoken } from "./dom.js";
import {
  cancelSending,
  changePhoto,
  heldPhoto,
  refreshPhoto,
  returnToSolvedPhoto,
  saveBookmark,
  sendPhoto,
  shareSent,
  wasSolved,
} from "./held-photo.js";
import { toast } from "./notices.js";
import { openPicker, openPickerFor } from "./picker.js";
import { showSlides } from "./slides.js";
import { clearPicture, drawCloseUp, isInRing, labels, labelUnder, showPicture, showScene } from "./stage.js";

/** @import {Photo} from "./held-photo.js" */
/** @import {Banner, Label, PhotoQuestion, Slide, State} from "./types.js" */
/** @typedef {{text: string, kind?: string, key?: string, spoken?: string, job: () => unknown}} Answer */

const input = find("#photo-file", HTMLInputElement);
const board = find("#board");

/** @type {(name: string) => void} */
let go = () => {};
let isChanging = false; // a second tap on "No" must not answer the next question before it has been seen
let lastRules = "";
let reasonToWait = "";

const isOpen = () => document.body.dataset.showing === "photo";

/** @param {(name: string) => void} turnTo shows the page of that name */
export function preparePhoto(turnTo) {
  go = turnTo;
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    const sent = sendPhoto(file, show);
    go("photo");
    await settle(sent, "Your last photo is kept.");
  });
}

/** @param {boolean} withCamera a phone opens its camera at once, and not its pictures */
export function askForPhoto(withCamera) {
  if (withCamera) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.value = "";
  input.click();
}

export function openPhoto() {
  show();
  if (!heldPhoto() && shareSent() === null) settle(refreshPhoto());
}

/** Takes in the server's state. A solution holds only under the rules for which it was found. @param {State} state */
export function updatePhoto({ rules, solver_notice }) {
  if (solver_notice !== reasonToWait) {
    reasonToWait = solver_notice;
    if (shareSent() !== null) show();
  }
  const [before, now] = [lastRules, JSON.stringify(rules)];
  lastRules = now;
  if (!before || before === now || !heldPhoto()) return;
  settle(refreshPhoto());
  toast("Your photo is solved afresh under the new rules, from its first move.");
}

export const undoPhoto = () => change({ do: "undo" });

/** @param {MouseEvent} tap */
export function tapPhoto(tap) {
  const [answer, label] = [heldPhoto()?.answer, labelUnder(tap)];
  if (!answer || !label) return;
  if (answer.question && isInRing(tap)) nameAskedCard(answer.question);
  else if (labels().includes(label) || !answer.board) correctPhoto(label); // only an incomplete photo can lack a card
}

/** @param {Label} [label] */
export function correctPhoto(label) {
  openPicker(label, async ({ track_id, at }, card) => {
    const before = heldPhoto()?.answer.board;
    if (track_id >= 0) await change({ do: "correct", track_id, card });
    else if (card) await change({ do: "point", at, card });
    if (before && before === heldPhoto()?.answer.board && find("#alert").hidden) toast("The board stays as it was.");
  });
}

/** @param {PhotoQuestion} question */
function nameAskedCard({ subject, at, track_id, cards }) {
  openPickerFor(subject, { track_id, at, card: cards[0], state: "doubtful", text: "" }, (_, card) =>
    change(card || track_id < 0 ? { do: "answer", card } : { do: "correct", track_id, card }),
  );
}

/** @param {object} message */
async function change(message) {
  if (isChanging) return;
  isChanging = true;
  board.ariaBusy = "true";
  await settle(changePhoto(message));
  isChanging = false;
  board.ariaBusy = null;
}

/**
 * Waits for the server, and then shows the photo as it stands, with the reason for any failure.
 * @param {Promise<void>} job
 * @param {string} comfort follows the reason, if there is still a photo to show
 */
async function settle(job, comfort = "") {
  try {
    await job;
    showLastPhotoOrNone();
  } catch (error) {
    showLastPhotoOrNone();
    alertOf(`${error instanceof Error ? error.message : error} ${heldPhoto() ? comfort : ""}`.trim());
  }
}

function showLastPhotoOrNone() {
  if (!isOpen()) return;
  if (heldPhoto() || shareSent() !== null) show();
  else go("photo/new");
}

function show() {
  if (!isOpen()) return;
  const [photo, share] = [heldPhoto(), shareSent()];
  const isReady = photo !== null && share === null;
  find("#photo-undo").hidden = !isReady || !photo.answer.can_undo;
  find("#photo-correct").hidden = !isReady || !photo.answer.view.scene?.labels.length;
  find("#asked").hidden = find("#mending").hidden = find("#stepper").hidden = true;
  board.classList.remove("ahead", "checking");
  if (!isReady) return showWaiting(share);
  const { view, check, board: position } = photo.answer;
  showCount(position ? null : view.counted);
  showFacts(view.panel);
  showDiagram(view.panel?.diagram ?? null);
  if (!position) showIncomplete(photo);
  else if (check && !photo.bookmark.agreed.includes(position)) showCheck(photo, check);
  else showSolution(photo);
  drawPhoto(photo);
}

/** @param {Photo} photo */
async function drawPhoto({ bitmap, width, answer }) {
  const copy = await createImageBitmap(bitmap);
  if (!isOpen() || heldPhoto()?.bitmap !== bitmap || shareSent() !== null) return copy.close();
  showPicture(copy, width);
  if (answer.question) drawCloseUp(find("#asked", HTMLCanvasElement), answer.question.at, 2);
}

/** @param {number | null} share of a new photo that has been sent; null while the last one is fetched again */
function showWaiting(share) {
  const text = share === null ? "Fetching your photo…" : share < 1 ? "Sending the photo…" : "Reading the photo…";
  const cancel = () => {
    cancelSending();
    showLastPhotoOrNone();
  };
  clearPicture();
  showScene(null, false, false);
  showCount(null);
  showFacts(null);
  showDiagram(null);
  find("#sending", HTMLProgressElement).value = share ?? 1;
  ask({ tone: "plain", text, detail: reasonToWait }, share === null ? [] : [{ text: "Cancel", job: cancel }]);
}

/** @param {Photo} photo */
function showIncomplete({ answer: { view, question }, bookmark }) {
  // Without a question the whole photo shows, since a card that was not found may lie anywhere in it.
  showScene(view.scene, Boolean(question), !question);
  find("#asked").hidden = !question;
  find("#mending").hidden = Boolean(question) || !view.scene?.labels.length;
  const retake = { text: "Take a new photo", kind: "primary", job: () => askForPhoto(true) };
  const back = { text: "Last solution", job: () => settle(returnToSolvedPhoto()) };
  const hasFailed = bookmark.solved && !wasSolved(bookmark);
  ask(view.banner, question ? answersTo(question) : hasFailed ? [retake, back] : [retake]);
}

/** @param {PhotoQuestion} question @returns {Answer[]} */
function answersTo(question) {
  const say = (/** @type {string | null} */ card) => () => change({ do: "answer", card });
  const no = question.is_open ? () => nameAskedCard(question) : say(null);
  if (question.cards.length === 1) {
    return [
      { text: "Yes", kind: "primary", key: "Y", job: say(question.cards[0]) },
      { text: "No", key: "N", job: no },
    ];
  }
  const cards = question.cards.map((card) => {
    const text = cardName(card);
    return { text, kind: `face ${inkOf(card)}`, spoken: spoken(text), job: say(card) };
  });
  return [...cards, { text: "None of these", key: "N", job: no }];
}

/** @param {Photo} photo @param {Slide} check */
function showCheck({ answer, bookmark }, check) {
  const agree = () => {
    bookmark.agreed.push(answer.board);
    saveBookmark();
    show();
  };
  board.classList.add("checking");
  showScene(answer.view.scene && { ...answer.view.scene, arrow: null }, true, false);
  showFacts(null);
  showDiagram(check.diagram);
  ask(check.banner, [
    { text: "Yes, show the hint", kind: "primary", key: "Y", job: agree },
    { text: "No", key: "N", job: undoPhoto },
  ]);
}

/** @param {Photo} photo */
function showSolution({ answer: { view, solution, board: position }, bookmark }) {
  const { scene, panel } = view;
  ask(view.banner, []);
  showScene(scene, true, false);
  find("#stepper").hidden = !solution.length;
  const onStep = (/** @type {number} */ index) => {
    // After its first move the solution has left the photo behind.
    showScene(scene && index ? { ...scene, arrow: null } : scene, true, false);
    showFacts(panel && index ? { ...panel, title: `After move ${index}`, run_limit: [] } : panel);
    board.classList.toggle("ahead", index > 0);
    bookmark.steps[position] = index;
    saveBookmark();
  };
  showSlides("The solution", solution, onStep, bookmark.steps[position] ?? 0);
}

/** Puts words in the banner, and the buttons that answer them under the photo. @param {Banner} banner @param {Answer[]} answers */
function ask(banner, answers) {
  const bar = find("#photo-answers");
  const hadFocus = bar.contains(document.activeElement);
  showSlides("", []);
  showBanner(banner);
  bar.hidden = !answers.length;
  const { name, question, board: position } = heldPhoto()?.answer ?? {};
  const isNew = redraw(bar, [answers, name, question, position], () => answers.map(buttonFor));
  if (isNew && hadFocus) board.focus({ preventScroll: true });
}

/** @param {Answer} answer */
function buttonFor({ text, kind = "", key, spoken: name, job }) {
  const button = html("button", { type: "button", class: `large ${kind}` }, text);
  if (key) button.setAttribute("aria-keyshortcuts", key);
  if (name) button.ariaLabel = name;
  onPress(button, (click) => click.detail < 2 && job()); // the second half of a double tap would answer unseen
  return button;
}
