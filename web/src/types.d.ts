// What the page and the engine (web/engine) say to each other.

export interface Starter {
  kind: string;
  text: string;
}

/** From 0, in UTF-16 units. */
export interface TextPosition {
  line: number;
  character: number;
}

export interface TextRange {
  start: TextPosition;
  end: TextPosition;
}

export interface FileRange {
  file: { is: "stored" } | { is: "read_only"; name: string; text: string };
  range: TextRange;
}

export interface Annotation {
  range: TextRange;
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  fix: { range: TextRange; text: string } | null;
}

export interface Completion {
  label: string;
  insert: string;
  sort: "key" | "kind" | "choice" | "known" | "unknown" | "function" | "reserved";
  detail: string;
  about: string;
}

export type Mood = "good" | "open" | "bad";

export interface Outcome {
  mood: Mood;
  sentence: string;
  remarks: string[];
  solutions: string[];
  annotations: Annotation[] | null;
  /** SVG. */
  picture: string | null;
  /** HTML. */
  page: string | null;
  /** A puzzle file. */
  puzzle: string | null;
}

export interface Wishes {
  seed: number;
  grade: string | null;
  is_symmetric: boolean;
  options: [string, string][];
}

export interface Request {
  text: string;
  position?: TextPosition;
  name?: string;
  wishes?: Wishes;
}

/** The questions that can take long. */
export type Question = "glance" | "solve" | "count" | "explain" | "generate" | "play";

export interface Replies extends Record<Question, Outcome> {
  check: { annotations: Annotation[]; picture: string | null };
  complete: { range: TextRange; items: Completion[] } | null;
  hover: { range: TextRange; code: string; text: string } | null;
  definition: FileRange | null;
  rename: { edits: { place: FileRange; text: string }[] } | { refusal: string };
  import: Outcome;
  generator_options: [string, string][];
}

export interface Progress {
  nodes: number;
  solutions: number;
  best: number | null;
}

export type Message = { progress: Progress } | { failure: string } | { reply: unknown; memory: number };

declare global {
  /** Filled in by web/bundle.js. */
  const STARTERS: Starter[];
}
