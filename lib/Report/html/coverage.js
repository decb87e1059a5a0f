// What was not analysed, how each rule's checks ended, and why some stay unknown.
/* exported coverageSection, tallyBar */

/** @type {(keyof Tally)[]} */
const OUTCOMES = ["safe", "unknown", "faulty"];

/**
 * It repeats numbers that stand beside it.
 * @param {Tally} tally
 */
function tallyBar(tally) {
  const parts = OUTCOMES.filter((each) => tally[each] > 0).map((each) => {
    const part = html("span", each);
    part.style.flexGrow = String(tally[each]);
    return part;
  });
  return html("span", { class: "bar", "aria-hidden": "true" }, parts);
}

/**
 * A list whose tail is made only on request.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child[]} contentOf
 */
function longList(items, contentOf, shown = 10) {
  const rowOf = (/** @type {T} */ item) => html("li", { tabindex: -1 }, contentOf(item));
  const list = html("ul", "card rows", items.slice(0, shown).map(rowOf));
  if (items.length <= shown) return [list];
  const showAll = button("Show all", () => {
    const rest = items.slice(shown).map(rowOf);
    for (const row of rest) list.append(row);
    more.remove();
    rest[0]?.focus();
  });
  const count = html("p", "", `${String(shown)} of ${formatCount(items.length)} are listed.`);
  const more = html("div", "toolbar", count, showAll);
  return [list, more];
}

/** @param {CheckReport} report */
function incompleteUnitsPart(report) {
  const rows = longList(report.incompleteUnits, ({ path, isInPart, reason, place, lostFunctions }) => {
    const kind = isInPart ? "warning" : "error";
    const state = html("span", `level ${kind}`, isInPart ? "analysed in part" : "not analysed");
    const cause = place && listSteps(report, [{ place, message: reason, label: "cause", kind }]);
    return [
      html("p", "", state, " ", html("code", "", path)),
      ...(cause ?? [html("p", "", withNames(reason))]),
      lostFunctions.length > 0 && html("p", "", withNames(`Lost: ${listOf(lostFunctions.map((each) => `'${each}'`))}`)),
    ];
  });
  return [html("h3", { id: "incomplete", tabindex: -1 }, "Units not analysed in full"), ...rows];
}

/** @param {CheckReport} report */
function gapsPart(report) {
  const rows = longList(report.gaps, ({ count, message, advice, place }) => [
    html("p", "", html("span", "count", formatCount(count)), " ", withNames(message)),
    html("p", "aside", place && [html("code", "", describePlace(report, place)), " · "], withNames(advice)),
  ]);
  return [html("h3", "", "Why checks stay unknown"), ...rows];
}

/** @param {CheckReport} report */
function rulesPart(report) {
  const rules = [...report.rules].sort((a, b) => (a.id < b.id ? -1 : 1));
  const heads = OUTCOMES.map((each) => html("th", { scope: "col" }, html("span", `swatch ${each}`), each));
  const rows = rules.flatMap(({ id, summary, checks }) =>
    checks
      ? html(
          "tr",
          "",
          html("th", { scope: "row", title: summary }, id),
          OUTCOMES.map((each) => html("td", "", formatCount(checks[each]))),
          html("td", "share", tallyBar(checks)),
        )
      : [],
  );
  const head = html("tr", "", html("th", { scope: "col" }, "rule"), heads, html("td", "share"));
  const names = (/** @type {string} */ lead, /** @type {Rule[]} */ some) =>
    some.length > 0 && html("p", "aside", html("strong", "", lead), ` ${some.map(({ id }) => id).join(", ")}`);
  return [
    html("h3", "", "Rules"),
    rows.length > 0 && html("div", "card", html("table", "", html("thead", "", head), html("tbody", "", rows))),
    names("Ran, with no checks of values to count:", rules.filter(({ hasRun, checks }) => hasRun && !checks)),
    names("Off:", rules.filter(({ hasRun }) => !hasRun)),
  ];
}

/** @param {CheckReport} report */
function notesPart(report) {
  const stale = report.staleNolints.map(({ place, message }) =>
    place ? `${describePlace(report, place)}: ${message}` : message,
  );
  const rows = longList([...report.notes, ...stale], (note) => withNames(note));
  return [html("h3", "", "Notes on the run"), ...rows];
}

/** @param {CheckReport} report */
function coverageSection(report) {
  const lead =
    "culint reports only what it can prove. Each check of a value ends as safe, as faulty, or as " +
    "unknown, and an unknown one may hide a fault.";
  return [
    html("p", "aside", lead),
    report.incompleteUnits.length > 0 && incompleteUnitsPart(report),
    report.gaps.length > 0 && gapsPart(report),
    rulesPart(report),
    report.notes.length + report.staleNolints.length > 0 && notesPart(report),
  ].flat();
}
