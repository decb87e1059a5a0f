// What HtmlData.cpp writes into the page. The scripts beside this file are joined into one,
// so they share their top-level names.

interface CheckReport {
  version: string;
  project: string;
  findings: Finding[];
  hidden: Record<"nolint" | "baseline" | "excluded" | "elsewhere", number>;
  rules: Rule[];
  unitCount: number;
  incompleteUnits: IncompleteUnit[];
  notes: string[];
  staleNolints: Step[];
  coverage: Tally & { launches: number; checkedLaunches: number };
  gaps: Gap[];
  files: QuotedFile[];
}

interface QuotedFile {
  path: string;
  /** Only those near a place, by number. */
  lines: Record<number, string>;
}

interface Place {
  /** An index into CheckReport.files. */
  file: number;
  line: number;
  column: number;
  /** The line's text before, in and after the range. */
  marked?: [string, string, string];
}

interface Step {
  message: string;
  place: Place | null;
}

interface Finding extends Step {
  rule: string;
  level: "error" | "warning";
  fingerprint: string;
  steps: Step[];
  /** Each is a line of advice, and then lines to type. */
  help: string[][];
  fix?: Fix;
  picture?: Picture;
  probe?: string;
  suppressed?: { by: "nolint" | "baseline"; reason: string };
}

interface Fix {
  title: string;
  isSafe: boolean;
  changes: { place: Place; removed: string[]; added: string[] }[];
}

interface Tally {
  safe: number;
  unknown: number;
  faulty: number;
}

interface Rule {
  id: string;
  summary: string;
  /** In Markdown. */
  rationale: string;
  hasRun: boolean;
  checks?: Tally;
}

interface IncompleteUnit {
  path: string;
  isInPart: boolean;
  reason: string;
  place: Place | null;
  lostFunctions: string[];
}

interface Gap extends Step {
  count: number;
  advice: string;
}

/** Rules/WitnessPicture.h explains the members of these two. */
interface Picture {
  kind: "overrun" | "uncovered" | "race" | "misaligned";
  space: "buffer" | "row" | "size";
  buffer: string;
  isShared: boolean;
  extent: number | null;
  grid: (number | null)[];
  block: (number | null)[];
  triesBlock: boolean;
  accesses: Access[];
  axis: number;
  share: number;
  alignment: number;
}

interface Access {
  verb: string;
  line?: number;
  index: number[];
  offset: number | null;
  length: number;
  axis: number;
  layout?: { start: number; threadStep: number; blockStep: number };
  peers: { first: number; count: number; offset: number; step: number }[];
  isInLoop: boolean;
}
