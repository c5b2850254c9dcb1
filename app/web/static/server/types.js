// The shapes that the server sends, for the type checker. app/view/view.py explains their fields.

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
 * @typedef {{card: string, target: string, verdict: "winnable" | "lost" | "unknown", text: string}} Choice
 * @typedef {{cells: Pile[], foundations: Pile[], columns: Pile[], foundations_first: boolean, moving: string[],
 *   tone: Tone, choices?: Choice[]}} Diagram
 * @typedef {{tone: Tone, text: string, slide?: number | null}} Line
 * @typedef {{title: string, diagram: Diagram | null, clock: string, run_limit: string[], outlook: Line | null,
 *   moves: Line[], plan: Line[]}} Panel
 * @typedef {{name: string, value: string}} Figure
 * @typedef {{game: string, title: string, figures: Figure[], lines: Line[]}} Summary
 * @typedef {{title: string, banner: Banner, diagram: Diagram}} Slide
 * @typedef {{number: number, sound: string}} Cue
 * @typedef {{number: number, text: string, interrupts: boolean, voice: string, speed: number}} Speech
 * @typedef {{level: "referee" | "warn" | "coach", speak: boolean, sounds: boolean, waves: boolean, voice: string,
 *   voice_speed: number, text_size: "normal" | "large" | "largest", four_colours: boolean, labels: boolean,
 *   paused: boolean, winning_moves: boolean}} Switches
 * @typedef {{banner: Banner, scene: Scene | null, panel: Panel | null, summary: Summary | null,
 *   phase: "dealing" | "playing" | "over", counted: number, total: number, notice: string, lesson: string,
 *   waiting: string, cue: Cue, offered: string[], speech: Speech | null, switches: Switches}} View
 * @typedef {{kind: "none" | "browser" | "phone" | "source" | "demo", screen: string, lost: boolean,
 *   ended: boolean}} Feed
 * @typedef {{cells: number, relaxed: boolean, from_foundation: boolean}} Rules
 * @typedef {[pitch: number, seconds: number, loudness: number]} Note
 * @typedef {{speaker: string, abilities: Record<string, string>, notice: string, tunes: Record<string, Note[]>}} Sounding
 * @typedef {{id: string, name: string, paired: string, can_join: boolean}} Device
 * @typedef {{is_open: boolean, trouble: string, devices: Device[]}} Network
 * @typedef {{view: View, feed: Feed, source: string, rules: Rules, network: Network, solver_notice: string,
 *   would_give_up: boolean, run: string, quitting: boolean, file_notices: string[], sound: Sounding}} State
 * @typedef {{subject: string, at: Point, track_id: number, cards: string[], is_open: boolean}} PhotoQuestion
 * @typedef {{name: string, view: View, can_undo: boolean, question: PhotoQuestion | null, board: string,
 *   check: Slide | null, solution: Slide[]}} PhotoView
 * @typedef {{name: string, started: string, tone: Tone, title: string, outcome: string}} PastGame
 * @typedef {{figures: Figure[], games: PastGame[], can_restore: boolean}} GameRecord
 * @typedef {Slide & {board: string, can_retry: boolean}} ReplaySlide
 * @typedef {{summary: Summary, slides: ReplaySlide[], started: string, rules: Rules, rules_in_words: string,
 *   deal: number | null, from_the_deal: boolean, in_play: boolean}} Replay
 */

export {};
