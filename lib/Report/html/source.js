// Quotes the source, with each step under its line.
/* exported pathOf, describePlace, codeLine, listSteps */

/**
 * @typedef {object} Callout
 * @property {Place} place
 * @property {string} message
 * @property {string} label The step's number, or the finding's level.
 * @property {"step" | "error" | "warning"} kind
 */

/** As ContextLines in HtmlData.cpp. */
const CONTEXT_LINES = 2;

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))`,
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|\b\d[\w.']*|'(?:\\.|[^'\\])*')`,
    String.raw`(?<keyword>^\s*#\s*\w+|<<<|>>>|\b(?:__[a-z]+__|asm|auto|bool|break|case|char|` +
      "class|const|constexpr|continue|delete|do|double|else|extern|float|for|if|inline|int|long|" +
      "namespace|new|nullptr|return|short|sizeof|static|struct|switch|template|typedef|typename|" +
      String.raw`unsigned|using|virtual|void|volatile|while)\b)`,
  ].join("|"),
  "g",
);

/**
 * @param {CheckReport} report
 * @param {Place | null} place
 */
function pathOf(report, place) {
  return (place && report.files[place.file]?.path) ?? "(no file)";
}

/**
 * `path:line:column`, or as much of it as is known.
 * @param {CheckReport} report
 * @param {Place} place
 */
function describePlace(report, place) {
  return [pathOf(report, place), ...[place.line, place.line && place.column].filter(Boolean)].join(":");
}

/**
 * @param {string} text
 * @param {{from: number, to: number, kind: string}[]} marks
 */
function highlight(text, marks) {
  const tokens = [...text.matchAll(TOKEN)].map((match) => ({
    from: match.index,
    to: match.index + match[0].length,
    kind: ["comment", "literal", "keyword"].find((kind) => match.groups?.[kind]) ?? "",
  }));
  const ends = [...tokens, ...marks].flatMap(({ from, to }) => [from, to]);
  const cuts = [...new Set([0, text.length, ...ends])].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((at, index) => {
    const [token, mark] = [tokens, marks].map((all) => all.find((s) => s.from <= at && at < s.to));
    const part = text.slice(at, cuts[index + 1]);
    const coloured = token ? html("span", token.kind, part) : part;
    return mark ? html("mark", mark.kind, coloured) : coloured;
  });
}

/**
 * @param {string} gutter
 * @param {string} text
 * @param {Callout[]} callouts Those whose ranges are to be marked.
 */
function codeLine(gutter, text, callouts = []) {
  // A very long line is cut around each place, so only places with the same cut share it.
  const shown = callouts.find(({ place }) => place.marked)?.place.marked?.join("") ?? text;
  const marks = callouts.flatMap(({ place: { marked }, kind }) =>
    marked?.join("") === shown
      ? [{ from: marked[0].length, to: marked[0].length + marked[1].length, kind }]
      : [],
  );
  return html(
    "div",
    callouts.length > 0 ? "line is-marked" : "line",
    html("span", "gutter", gutter),
    html("code", "", highlight(shown, marks)),
  );
}

/** @param {Callout} callout */
function calloutRow({ message, label, kind }) {
  return html(
    "p",
    `callout ${kind}`,
    html("span", "tag", kind === "step" && html("span", "visually-hidden", "step "), label),
    html("span", "", withNames(message)),
  );
}

/**
 * @param {QuotedFile} file
 * @param {Callout[]} callouts
 */
function listing(file, callouts) {
  /** @type {Set<number>} */
  const numbers = new Set();
  for (const { place, kind } of callouts) {
    const context = kind === "step" ? 1 : CONTEXT_LINES;
    for (let line = place.line - context; line <= place.line + context; line++)
      if (line === place.line || (place.line > 0 && line in file.lines)) numbers.add(line);
  }
  const rows = [...numbers]
    .sort((a, b) => a - b)
    .flatMap((line, index) => {
      const own = callouts.filter(({ place }) => place.line === line);
      return [
        index > 0 && !numbers.has(line - 1) && html("div", "skip"),
        line > 0 && codeLine(String(line), file.lines[line] ?? "", own),
        ...own.map(calloutRow),
      ];
    });
  return html("div", "listing", html("div", "path", file.path), rows);
}

/**
 * Steps that follow each other in one file share a listing.
 * @param {CheckReport} report
 * @param {Callout[]} callouts
 */
function listSteps(report, callouts) {
  /** @type {{file: number, own: Callout[]}[]} */
  const runs = [];
  for (const callout of callouts) {
    const last = runs.at(-1);
    if (last?.file === callout.place.file) last.own.push(callout);
    else runs.push({ file: callout.place.file, own: [callout] });
  }
  return runs.flatMap(({ file, own }) => {
    const quoted = report.files[file];
    return quoted ? [listing(quoted, own)] : [];
  });
}
