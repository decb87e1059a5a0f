// The controls that choose which findings are listed.
/* exported Filter */

/** Radio buttons, which take one stop of the Tab key however many they are. */
class Choice {
  /** @type {Map<string, {input: HTMLInputElement, count: HTMLElement}>} */
  #options = new Map();

  /**
   * @param {string} id Of a fieldset.
   * @param {[string, string][]} options Values with their labels; the first is the default.
   */
  constructor(id, options) {
    for (const [value, label] of options) {
      const own = { input: html("input", { type: "radio", name: id }), count: html("span", "count") };
      own.input.value = value;
      own.input.checked = this.#options.size === 0;
      this.#options.set(value, own);
      byId(id).append(html("label", "", own.input, html("span", "", label), " ", own.count));
    }
    byId(id).hidden = options.length < 2;
  }

  get value() {
    return [...this.#options].find(([, { input }]) => input.checked)?.[0] ?? "";
  }

  set value(wanted) {
    for (const [value, { input }] of this.#options) input.checked = value === wanted;
  }

  /** @param {string[]} values Of each finding that the other controls let through. */
  showCounts(values) {
    for (const [own, { count }] of this.#options)
      count.textContent = formatCount(values.filter((value) => own === "" || value === own).length);
  }
}

class Filter {
  #search = /** @type {HTMLInputElement} */ (byId("search"));
  #file = /** @type {HTMLSelectElement} */ (byId("file"));
  #level = new Choice("level", [["", "All"], ["error", "Errors"], ["warning", "Warnings"]]);
  #group = new Choice("group", [["rule", "Rule"], ["file", "File"]]);
  #state;
  #rule;
  #entries;

  /** @param {CheckReport} report */
  constructor(report) {
    this.#entries = report.findings.map((finding) => {
      const { rule, level, message, place, steps, suppressed } = finding;
      const parts = [rule, message, place && describePlace(report, place), place?.marked?.join("")];
      const text = [...parts, ...steps.map((step) => step.message)].join("\n").toLowerCase();
      const state = suppressed ? "suppressed" : "reported";
      return { finding, text, rule, level, state, path: pathOf(report, place) };
    });
    const valuesOf = (/** @type {"rule" | "path"} */ key) =>
      [...new Set(this.#entries.map((each) => each[key]))].sort();
    this.#rule = new Choice("rule", [
      ["", "All rules"],
      ...valuesOf("rule").map((id) => /** @type {[string, string]} */ ([id, id])),
    ]);
    const hasSuppressed = report.findings.some(({ suppressed }) => suppressed);
    this.#state = new Choice(
      "state",
      hasSuppressed ? [["reported", "Reported"], ["suppressed", "Suppressed"]] : [["reported", "Reported"]],
    );
    this.#file.append(new Option("All files", ""));
    for (const path of valuesOf("path")) this.#file.append(new Option(path, path));

    this.#search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("list").querySelector("summary")?.focus();
    });
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target === this.#search || event.target === this.#file;
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.focus();
    });
  }

  get groupsByRule() {
    return this.#group.value === "rule";
  }

  get showsSuppressed() {
    return this.#state.value === "suppressed";
  }

  /** What has been chosen, in words; none if all findings are listed. */
  get terms() {
    const words = this.#search.value.trim();
    return [words && `“${words}”`, this.#level.value, this.#rule.value, this.#file.value].filter(Boolean);
  }

  focus() {
    this.#search.focus();
    this.#search.select();
  }

  clear(showsSuppressed = this.showsSuppressed) {
    this.#search.value = this.#file.value = this.#level.value = this.#rule.value = "";
    this.#state.value = showsSuppressed ? "suppressed" : "reported";
  }

  /** The findings that match. Each option then shows how many it would leave. */
  apply() {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const [path, level, rule, state] = [this.#file, this.#level, this.#rule, this.#state].map((c) => c.value);
    const found = this.#entries.filter(
      (each) => (!path || each.path === path) && words.every((word) => each.text.includes(word)),
    );
    const allBut = (/** @type {string} */ key) =>
      found.filter(
        (each) =>
          (key === "level" || !level || each.level === level) &&
          (key === "rule" || !rule || each.rule === rule) &&
          (key === "state" || each.state === state),
      );
    this.#level.showCounts(allBut("level").map((each) => each.level));
    this.#rule.showCounts(allBut("rule").map((each) => each.rule));
    this.#state.showCounts(allBut("state").map((each) => each.state));
    return allBut("").map((each) => each.finding);
  }
}
