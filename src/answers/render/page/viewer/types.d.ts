// What `view.rs` and `replay.rs` write. A place is `row * (cols + 2) + col`, with the rim counted.

/** A pen, and an SVG path that starts at the centre of a cell. */
export type Stamp = [pen: string, path: string];

export interface Art {
  /** From the bottom layer to the top. A width of 0 fills. */
  inks: { name: string; light: string; dark: string; width: number; dash: number }[];
  /** By mover and heading. */
  strokes: { whole: Stamp; half: Stamp; tip: Stamp }[][];
  backing: Stamp;
  headings: string[];
  deltas: [down: number, across: number][];
}

export interface Piece {
  label: string;
  isCalledByText: boolean;
  text: string;
  stamps: Stamp[];
  lettering: [pen: string, size: number] | null;
  blocks: boolean;
  hasArrows: boolean;
  lines: number[];
}

export type Gait = "start" | "step" | "jump" | "pivot" | "stay";

export interface Decal {
  stamps: Stamp[];
  /** Each is at an offset from the centre of its place, which for a list on the rim may be several cells. */
  labels: { text: string; lettering: [pen: string, size: number]; x: number; y: number }[];
  hidesText: boolean;
  hidesPiece?: boolean;
  facts: string[];
}

/** A mark, one cell of a thing, or the light on a cell. */
export interface Sprite {
  sort: "thing" | "mark" | "light";
  /** Which of the things or the marks it is, which gives it its shape and its colour. */
  index: number;
  name: string;
  text: string;
  heading: number | null;
  /** A bit for each heading in which it is joined to the next cell. */
  bonds: number;
}

export type Item = [place: number, sprite: number];

/** A state of things, as what has changed since the one before. */
export interface Shot {
  text: string;
  lines: number[];
  gone: Item[];
  come: Item[];
  shifts: [from: number, to: number, sprite: number][];
}

export interface Reel {
  sprites: Sprite[];
  /** The first is the state before any move. */
  shots: Shot[];
}

export interface Trail {
  course: "light" | "route" | "every-move" | "cheapest-ways";
  from: number[];
  to: number[];
  heading: number[];
  gait: Gait[];
  tick: number[];
  lines: number[][];
  holds: string[];
  isCutShort: boolean;
}

export interface View {
  file: string;
  case: number;
  goal: string;
  caption: string;
  rows: number;
  cols: number;
  planes: string[];
  /** By tile. Only those that some cell holds are there. */
  pieces: Piece[];
  words: string[] | null;
  prices: Record<number, number>;
  overlay: Record<number, Decal | undefined>;
  film: Reel | null;
  badges: [bit: number, stamps: Stamp[]][];
  highlightFollows: number | null;
  /** By mover: the light, then the traveller. */
  trails: (Trail | null)[];
  legend: { label: string; stamps: Stamp[]; cell: number | null; badge: number | null }[];
}

// The viewer's own.

export interface Step {
  mover: number;
  from: number;
  to: number;
  heading: number;
  gait: Gait;
  lines: number[];
  holds?: string;
}

/** The rows and the columns that are in sight, each end included. */
export interface Area {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** Lines of the spec, from 1: those that made the current step, and those that declare the cell pointed at. */
export interface Highlights {
  acted: number[];
  declared: number[];
}

/** What a host may have the pointer do, in place of pointing and panning. */
export interface Tool {
  paint?(row: number, col: number): void;
  /** Given a swipe or an arrow key, with the place where the swipe began or else the one that is pinned. */
  push?(heading: number, place: number | null): void;
}
