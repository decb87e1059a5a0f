// The top of the page: what was found, and how much was checked.
/* exported summarySection, headline */

/**
 * "2 errors and 1 warning", or "No findings".
 * @param {CheckReport} report
 */
function headline({ findings }) {
  const counts = ["error", "warning"].flatMap((level) => {
    const count = findings.filter((each) => each.level === level && !each.suppressed).length;
    return count > 0 ? [countOf(count, level)] : [];
  });
  return listOf(counts) || "No findings";
}

/** @param {CheckReport} report */
function describeRun({ unitCount, incompleteUnits, rules, hidden }) {
  /** @type {[number, string][]} */
  const kinds = [
    [hidden.nolint, "suppressed by NOLINT"],
    [hidden.baseline, "in the baseline"],
    [hidden.excluded, "in excluded paths"],
    [hidden.elsewhere, "elsewhere in the project"],
  ];
  const left = kinds.flatMap(([count, kind]) => (count > 0 ? [`${formatCount(count)} ${kind}`] : []));
  const units = countOf(unitCount - incompleteUnits.filter(({ isInPart }) => !isInPart).length, "unit");
  const ran = countOf(rules.filter(({ hasRun }) => hasRun).length, "rule");
  return `Checked ${units} with ${ran}.${left.length > 0 ? ` Not counted here: ${listOf(left)}.` : ""}`;
}

/**
 * @param {string} value
 * @param {string} meaning
 * @param {Child} [below]
 */
function tile(value, meaning, below) {
  return html("div", "tile", html("strong", "", value), " ", html("span", "", meaning), below);
}

/** @param {CheckReport} report */
function summarySection(report) {
  const { unitCount, incompleteUnits, coverage } = report;
  const share = (/** @type {number} */ part, /** @type {number} */ all) =>
    `${formatCount(part)} of ${formatCount(all)}`;
  const checks = coverage.safe + coverage.unknown + coverage.faulty;
  // Rounded as in the text report, so that 100% means all.
  const [safe, unknown] = [Math.floor((100 * coverage.safe) / checks), Math.ceil((100 * coverage.unknown) / checks)];
  const rest = `${String(unknown)}% unknown, of ${countOf(checks, "check")}`;
  const incomplete = incompleteUnits.length;
  return [
    html("div", "verdict", html("p", "headline", headline(report)), html("p", "", describeRun(report))),
    html(
      "div",
      "tiles",
      tile(share(unitCount - incomplete, unitCount), "units analysed in full"),
      coverage.launches > 0 && tile(share(coverage.checkedLaunches, coverage.launches), "launches checked"),
      checks > 0 && tile(`${String(safe)}% shown safe`, rest, tallyBar(coverage)),
    ),
    incomplete > 0 &&
      html(
        "p",
        "caution",
        html("strong", "", `${countOf(incomplete, "unit was", "units were")} not analysed in full,`),
        " so findings may be missing. ",
        html("a", { href: "#incomplete" }, "See which, and why"),
      ),
  ];
}
