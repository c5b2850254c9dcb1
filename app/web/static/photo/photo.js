// The Photo page. It asks about cards that are in doubt, shows a corrected board for a glance, and then gives the hint.

import { Board, count, facts } from "../board/board.js";
import { Diagram } from "../board/diagram.js";
import { cardButton, labelOf, Picker, pickingIn } from "../board/picker.js";
import { CloseUp, usePicture } from "../board/picture.js";
import { stepper } from "../board/slides.js";
import { Stage } from "../board/stage.js";
import { Button, TextPage } from "../parts/controls.js";
import { html, useEffect, useLayoutEffect, useState } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { icon } from "../parts/words.js";
import { wasSolved } from "./held-photo.js";

/** @import {Picking} from "../board/picker.js" */
/** @import {Markup} from "../parts/html.js" */
/** @import {Banner, Diagram as Position, Label, Panel, PhotoView, Scene, Slide} from "../server/types.js" */
/** @import {Bookmark, HeldPhoto, Photo} from "./held-photo.js" */
/**
 * @typedef {{look?: string, banner: Banner, scene: Scene | null, actions: Markup, panel?: Panel | null,
 *   diagram?: Position | null, list?: Markup, keys?: import("../board/keys.js").Keys}} Step what one step shows
 */

const MENDING = html`
  <ol id="mending" class="steps">
    <li>Tap a card that has a wrong label, or none, and name it.</li>
    <li>Or take a new photo, in which every card’s corner shows.</li>
  </ol>`;

/** @type {(words: string, onPress: () => unknown, keys?: string, kind?: string) => Markup} */
const reply = (words, onPress, keys, kind = "") =>
  html`<${Button} class="large reply ${kind}" keys=${keys} onPress=${onPress}>${words}<//>`;

export function NewPhoto() {
  const { photo } = usePage();
  return html`
    <${TextPage} id="photo" title="Hint from a photo">
      <div class="row">
        <${Button} class="primary large" icon="camera" onPress=${() => photo.askFor(true)}>Take a photo<//>
        <${Button} class="large" icon="photo" onPress=${() => photo.askFor(false)}>Choose a file<//>
        ${photo.exists && html`<a class="button large" href="#photo">${icon("back")}Back to your last photo</a>`}
      </div>
      <ol class="steps panel">
        <li>Hold the camera above the table, so that every card’s corner shows.</li>
        <li>Take the picture. If I am unsure of a card, I will ask you.</li>
        <li>Follow the hint. You can go on, move by move, all the way to the win.</li>
      </ol>
      <p class="quiet">A JPEG, PNG, WebP, HEIC or AVIF file will do. The photo goes only to your own computer, and is never saved.</p>
    <//>`;
}

export function PhotoPage() {
  const { photo, state } = usePage();
  const { current, bookmark, share } = photo;
  const mustFetch = !current && share === null;
  useEffect(() => void (mustFetch && photo.fetchAgain()), [mustFetch, bookmark?.name, JSON.stringify(state.rules)]);
  if (current && bookmark) return html`<${ReadPhoto} key=${bookmark.name} current=${current} bookmark=${bookmark} />`;
  const text = share === null ? "Fetching your photo…" : share < 1 ? "Sending the photo…" : "Reading the photo…";
  const stage = html`<div id="stage"><div id="no-picture"><progress value=${share ?? 1} aria-label=${text} /></div></div>`;
  return html`
    <${Board} title="Your photo" look="photo" banner=${{ tone: "plain", text, detail: state.solver_notice }} stage=${stage}
      actions=${share !== null && reply("Cancel", photo.cancel)} />`;
}

/** @param {{current: Photo, bookmark: Bookmark}} props */
function ReadPhoto({ current: { answer, bitmap, width }, bookmark }) {
  const { photo, toast } = usePage();
  const { view, question, board, check } = answer;
  const [picking, setPicking] = useState(/** @type {Picking & {isAsked?: boolean} | null} */ (null));
  const picture = usePicture();
  useEffect(() => void createImageBitmap(bitmap).then((copy) => picture.show(copy, width)), []);

  const nameAskedCard = () => {
    if (!question || !view.scene) return;
    /** @type {Label} */
    const first = {
      track_id: question.track_id,
      at: question.at,
      card: question.cards[0],
      state: "doubtful",
      text: "",
    };
    setPicking({ scene: view.scene, labels: [first], first, title: `Which is ${question.subject}?`, isAsked: true });
  };
  const correct = (/** @type {Label=} */ label) => setPicking(pickingIn(view.scene, label));
  /** @type {import("../board/stage.js").OnTap} */
  const onTap = (label, isInRing) => {
    if (question && isInRing) nameAskedCard();
    else if (view.scene?.labels.includes(label) || !board) correct(label); // only an incomplete photo can lack a card
  };
  const onNamed = async (/** @type {Label} */ { track_id, at }, /** @type {string | null} */ card) => {
    if (picking?.isAsked && (card || track_id < 0)) return photo.change({ do: "answer", card });
    if (track_id < 0 && !card) return;
    const next = await photo.change(track_id < 0 ? { do: "point", at, card } : { do: "correct", track_id, card });
    if (board && next?.board === board) toast("The board stays as it was.");
  };
  const onDiagramTap = (/** @type {string | null} */ card) =>
    labelOf(view.scene, card) && correct(labelOf(view.scene, card));

  const isSolving = Boolean(board) && !(check && !bookmark.agreed.includes(board));
  // This marks the photo as one to come back to. It is done at once, or it might undo the player's first step.
  useLayoutEffect(
    () => void (isSolving && !(board in bookmark.steps) && markStep(photo, bookmark, board, 0)),
    [isSolving, board],
  );
  let step = asking(photo, answer, bookmark, nameAskedCard);
  if (isSolving) step = solving(photo, answer, bookmark);
  else if (board && check) step = checking(photo, answer, bookmark, check);

  // With no question about it, the whole of an incomplete photo shows, since a missing card may lie anywhere.
  const isWhole = !board && !question;
  const hasLabels = Boolean(view.scene?.labels.length);
  const stage = html`<${Stage} picture=${picture} scene=${step.scene} isStraight=${!isWhole} labelAll=${isWhole} onTap=${onTap} />`;
  // Once the solution is under way, "Undo" would be taken to mean the last move.
  const under = html`
    ${!board && count(view)}
    <div id="photo-tools" class="tools">
      ${answer.can_undo && step.look !== "ahead" && html`<${Button} icon="undo" keys="U" onPress=${() => photo.change({ do: "undo" })}>Undo<//>`}
      ${hasLabels && html`<${Button} icon="cards" keys="K" onPress=${correct}>Correct a card<//>`}
      <a class="button" href="#photo/new">${icon("camera")}New photo</a>
    </div>`;
  const side = html`
    ${question && view.scene && html`<${CloseUp} id="asked" picture=${picture} scene=${view.scene} at=${question.at} across=${2} />`}
    ${step.panel && facts(step.panel)}
    ${step.diagram && html`<${Diagram} diagram=${step.diagram} onTap=${onDiagramTap} />`}
    ${isWhole && hasLabels && MENDING}
    ${step.list}`;
  return html`
    <${Board} title="Your photo" look="photo ${step.look ?? ""}" banner=${step.banner} stage=${stage} under=${under} actions=${step.actions}
      side=${side} keys=${step.keys}>
      ${picking && html`<${Picker} picking=${picking} picture=${picture} onNamed=${onNamed} onClose=${() => setPicking(null)} />`}
    <//>`;
}

/** @type {(photo: HeldPhoto, answer: PhotoView, bookmark: Bookmark, nameAskedCard: () => void) => Step} */
function asking(photo, { view: { banner, scene }, question }, bookmark, nameAskedCard) {
  if (!question) {
    const { solved } = bookmark;
    const back = solved && !wasSolved(bookmark) && reply("Last solution", () => photo.mark(solved));
    return {
      banner,
      scene,
      actions: [reply("Take a new photo", () => photo.askFor(true), undefined, "primary"), back],
    };
  }
  const say = (/** @type {string | null} */ card) => () => photo.change({ do: "answer", card });
  const no = question.is_open ? nameAskedCard : say(null);
  const actions =
    question.cards.length === 1
      ? [reply("Yes", say(question.cards[0]), "Y", "primary"), reply("No", no, "N")]
      : [question.cards.map((card) => cardButton(card, say(card))), reply("None of these", no, "N")];
  return { look: "asking", banner, scene, actions };
}

/** @type {(photo: HeldPhoto, answer: PhotoView, bookmark: Bookmark, check: Slide) => Step} */
function checking(photo, { view: { scene }, board }, bookmark, { banner, diagram }) {
  const agree = () => photo.mark({ ...bookmark, agreed: [...bookmark.agreed, board] });
  const actions = [
    reply("Yes, show the hint", agree, "Y", "primary"),
    reply("No", () => photo.change({ do: "undo" }), "N"),
  ];
  return { look: "checking", banner, scene: scene && { ...scene, arrow: null }, diagram, actions };
}

/** @type {(photo: HeldPhoto, answer: PhotoView, bookmark: Bookmark) => Step} */
function solving(photo, { view: { banner, scene, panel }, solution, board }, bookmark) {
  if (!solution.length) return { banner, scene, panel, diagram: panel?.diagram, actions: null };
  const index = Math.min(bookmark.steps[board] ?? 0, solution.length - 1);
  const { keys, buttons, list } = stepper("The solution", solution, index, (to) =>
    markStep(photo, bookmark, board, to),
  );
  const step = { ...solution[index], scene, panel, actions: buttons, list, keys };
  if (!index) return step;
  // After its first move the solution has left the photo behind.
  const after = panel && { ...panel, title: `After move ${index}`, run_limit: [] };
  return { ...step, look: "ahead", scene: scene && { ...scene, arrow: null }, panel: after };
}

/** @type {(photo: HeldPhoto, bookmark: Bookmark, board: string, index: number) => void} */
function markStep(photo, bookmark, board, index) {
  photo.mark({ ...bookmark, steps: { ...bookmark.steps, [board]: index } });
}
