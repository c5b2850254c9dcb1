// The shapes that the server sends, for the type checker. app/session/view.py explains their fields.

/**
 * @typedef {[number, number]} Point
 * @typedef {"plain" | "legal" | "illegal" | "hint" | "lost" | "unsure" | "won"} Tone
 * @typedef {{tone: Tone, text: string, detail: string}} Banner
 * @typedef {"sure" | "safe" | "doubtful" | "unseen" | "unread" | "stray"} LabelState
 * @typedef {{track_id: number, at: Point, card: string | null, state: LabelState, text: string}} Label
 * @typedef {{text: string, at: Point, known: boolean, empty: boolean, lit: boolean}} Outline
 * @typedef {{tone: Tone, cards: Point[], to: Point | null}} Arrow
 * @typedef {{from_pixels: number[], labels: Label[], outlines: Outline[], rings: Point[], destinations: Point[],
 *   arrow: Arrow | null}} Scene
 * @typedef {{place: string, text: string, words: string, cards: string[], target: boolean}} Pile
 * @typedef {{cells: Pile[], foundations: Pile[], columns: Pile[], foundations_first: boolean, moving: string[],
 *   tone: Tone}} Diagram
 * @typedef {{tone: Tone, text: string}} Line
 * @typedef {{title: string, diagram: Diagram | null, clock: string, run_limit: string[], outlook: Line | null,
 *   moves: Line[], plan: Line[]}} Panel
 * @typedef {{name: string, value: string}} Figure
 * @typedef {{game: string, title: string, figures: Figure[], lines: Line[]}} Summary
 * @typedef {{title: string, banner: Banner, diagram: Diagram}} Slide
 * @typedef {{number: number, sound: string}} Cue
 * @typedef {{number: number, text: string, interrupts: boolean}} Speech
 * @typedef {{banner: Banner, scene: Scene | null, panel: Panel | null, summary: Summary | null,
 *   phase: "dealing" | "playing" | "over", counted: number, notice: string, cue: Cue, offered: string[],
 *   speech: Speech | null, switched_on: string[]}} View
 * @typedef {{kind: "none" | "browser" | "phone" | "source" | "demo", screen: string, lost: boolean,
 *   ended: boolean}} Feed
 * @typedef {{cells: number, relaxed: boolean, from_foundation: boolean}} Rules
 * @typedef {[pitch: number, seconds: number, loudness: number]} Note
 * @typedef {{speaker: string, abilities: Record<string, string>, notice: string, tunes: Record<string, Note[]>}} Sounding
 * @typedef {{view: View, feed: Feed, source: string, rules: Rules,
 *   network: import("./devices.js").Network, solver_notice: string, run: string, quitting: boolean,
 *   file_notices: string[], sound: Sounding}} State
 * @typedef {{subject: string, at: Point, track_id: number, cards: string[], is_open: boolean}} PhotoQuestion
 * @typedef {{name: string, view: View, can_undo: boolean, question: PhotoQuestion | null, board: string,
 *   check: Slide | null, solution: Slide[]}} PhotoView
 */

export {};
