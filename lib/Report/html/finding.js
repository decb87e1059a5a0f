// One finding: a row, and a body that is made when the row is first opened.
/* exported FindingView */

/**
 * @param {CheckReport} report
 * @param {Fix} fix
 */
function fixSection(report, { title, isSafe, changes }) {
  const command = isSafe ? "culint check --fix" : "culint check --fix --unsafe-fixes";
  const diffs = changes.map(({ place, removed, added }) =>
    html(
      "div",
      "listing",
      html("div", "path", describePlace(report, place)),
      removed.map((text) => html("del", "", codeLine("−", text))),
      added.map((text) => html("ins", "", codeLine("+", text))),
    ),
  );
  return [
    html("h5", "", isSafe ? "Fix" : "Unsafe fix"),
    html("p", "", withNames(title), "; apply with ", html("code", "", command)),
    ...diffs,
  ];
}

/** @param {string[][]} help */
function helpSection(help) {
  const items = help.map(([advice = "", ...toType]) =>
    html("li", "", withNames(advice), toType.length > 0 && html("pre", "", toType.join("\n"))),
  );
  return [html("h5", "", "Help"), html("ul", "help", items)];
}

/** @param {Rule} rule */
function ruleSection({ id, summary, rationale }) {
  return html(
    "div",
    "about",
    html("h5", "", `About ${id}`),
    html("p", "", `${summary}. `, fromMarkdown(rationale)),
    html("p", "", html("code", "", `culint explain ${id}`), " says more."),
  );
}

class FindingView {
  #hasBody = false;

  /**
   * @param {CheckReport} report
   * @param {Finding} finding
   */
  constructor(report, finding) {
    this.report = report;
    this.finding = finding;
    const { level, message, place, fix, suppressed } = finding;
    this.summary = html(
      "summary",
      "",
      html("span", `level ${level}`, level),
      html("span", "message", withNames(message)),
      html(
        "span",
        "where",
        suppressed && html("span", "badge", suppressed.by === "nolint" ? "NOLINT" : "baseline"),
        fix && html("span", "badge", "fix"),
        place?.line ? `line ${String(place.line)}` : "",
      ),
    );
    this.element = html("details", { class: "finding", id: finding.fingerprint }, this.summary);
    // A click comes before the row opens, so that it is never seen empty.
    for (const event of ["click", "toggle"])
      this.element.addEventListener(event, () => { this.#makeBody(); });
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    if (isOpen) this.#makeBody();
    this.element.open = isOpen;
  }

  #makeBody() {
    if (this.#hasBody) return;
    this.#hasBody = true;
    const { report, finding } = this;
    const { place, level, message, steps, picture, help, fix, probe, suppressed } = finding;
    const rule = report.rules.find(({ id }) => id === finding.rule);
    /** @type {Callout[]} */
    const callouts = steps
      .flatMap(({ place, message }) => (place ? [{ place, message }] : []))
      .map((step, index) => ({ ...step, label: String(index + 1), kind: "step" }));
    if (place) callouts.unshift({ place, message, label: level, kind: level });
    const by = suppressed?.by === "nolint" ? "a NOLINT comment" : "the baseline";
    const link = html("a", { href: `#${finding.fingerprint}` }, "Link to this finding");
    const body = html(
      "div",
      "body",
      suppressed && html("p", "", `Suppressed by ${by}${suppressed.reason ? `: ${suppressed.reason}` : "."}`),
      steps.map((step) => !step.place && html("p", "note", withNames(step.message))),
      picture && witnessFigure(picture),
      listSteps(report, callouts),
      help.length > 0 && helpSection(help),
      fix && fixSection(report, fix),
      probe && [html("h5", "", "Probe"), html("p", "", probe)],
      rule && ruleSection(rule),
      html("p", "permalink", place && html("code", "", describePlace(report, place)), link),
    );
    this.element.append(body);
  }
}
