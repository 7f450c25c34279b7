// What src/playground of the library reads and writes. Offsets count UTF-16 units.

import type { View } from "../../src/answers/render/page/viewer/types";

/** What the user has typed. */
export interface Draft {
  spec: string;
  grid: string;
  bare: boolean;
}

export interface Problem {
  isWarning: boolean;
  message: string;
  hint: string | null;
  at: { file: "spec" | "grid"; line: number; from: number; to: number; label: string } | null;
}

export interface Brush {
  symbol: string;
  kind: string;
}

export interface Picture {
  view: View;
  svg: string;
}

export interface Inquiry {
  unique?: boolean;
  forced?: boolean;
}

export interface Order {
  seed: number;
  size: [rows: number, cols: number] | null;
  unique: boolean;
}

export interface Stroke {
  case: number;
  row: number;
  col: number;
  symbol: string;
}

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

export interface Turn {
  case: number;
  goal: string;
  path: number[];
  solve: boolean;
}

export interface Offer {
  index: number;
  heading: number;
  text: string;
  places: number[];
  shifts: [from: number, to: number][];
}

type Span = [from: number, to: number];

export interface Explanation {
  form: string;
  meaning: string;
}

/** Each job: what it takes beside the draft, and what it gives. */
export interface Jobs {
  check: [object, Problem[]];
  complete: [{ at: number }, { span: Span; items: { label: string; category: string; explanation: Explanation }[] }];
  hover: [{ at: number }, { span: Span; entries: Explanation[] } | null];
  format: [object, Edit[]];
  solve: [Inquiry, Problem[]];
  generate: [Order, string];
  play: [Turn, { view: View; path: number[]; offers: Offer[] }];
  paint: [Stroke, Edit | null];
}

export type Request = [json: string, spec: string, grid: string];

export interface Reply<Value> {
  value?: Value;
  problems?: Problem[];
}

export type JobEvent =
  | { event: "progress"; best: string | null; bound: string | null }
  | { event: "boards"; title: string | null; brushes: Brush[]; playable: boolean; views: View[] }
  | { event: "answer"; text: string; notes: string[]; pictures: Picture[] };

/** After a crash the module's memory cannot be trusted. One with no panic was refused memory, or ran out of stack. */
export type WorkerMessage =
  JobEvent | { event: "reply"; reply: Reply<unknown>; memory: number } | { event: "crash"; cause: string | null };
