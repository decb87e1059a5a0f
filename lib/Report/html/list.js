// The findings that match the filter, under their rules and files, a page at a time.
/* exported FindingList */

class FindingList {
  static #PAGE = 200;
  /** So few are open from the start. */
  static #FEW = 5;

  /** @type {Map<Finding, FindingView>} */
  #views = new Map();
  /** @type {{finding: Finding, outer: string, inner: string}[]} */
  #rows = [];
  #shown = 0;
  #report;
  #filter;

  /** @param {CheckReport} report */
  constructor(report) {
    this.#report = report;
    this.#filter = new Filter(report);
    byId("filters").addEventListener("input", () => { this.#update(); });
    byId("clear").addEventListener("click", () => {
      this.#filter.clear();
      this.#update();
      this.#filter.focus();
    });
    byId("expand").addEventListener("click", () => { this.#setAllOpen(true); });
    byId("collapse").addEventListener("click", () => { this.#setAllOpen(false); });
    byId("list").addEventListener("keydown", (event) => { this.#moveFocus(event); });
    addEventListener("hashchange", () => { this.#followLink(); });
    addEventListener("beforeprint", () => { this.#preparePrint(); });

    this.#update();
    const openCount = this.#rows.length <= FindingList.#FEW ? this.#rows.length : 1;
    for (const view of this.#shownViews().slice(0, openCount)) view.setOpen(true);
    this.#followLink();
  }

  /** @param {Finding} finding */
  #viewOf(finding) {
    const view = this.#views.get(finding) ?? new FindingView(this.#report, finding);
    this.#views.set(finding, view);
    return view;
  }

  #shownViews() {
    return this.#rows.slice(0, this.#shown).map(({ finding }) => this.#viewOf(finding));
  }

  #update() {
    const { groupsByRule, showsSuppressed, terms } = this.#filter;
    const compare = (/** @type {string} */ a, /** @type {string} */ b) => Number(a > b) - Number(a < b);
    // The sort is stable, so findings stay in the order of their lines.
    this.#rows = this.#filter
      .apply()
      .map((finding) => {
        const [rule, path] = [finding.rule, pathOf(this.#report, finding.place)];
        return { finding, outer: groupsByRule ? rule : path, inner: groupsByRule ? path : rule };
      })
      .sort((a, b) => compare(a.outer, b.outer) || compare(a.inner, b.inner));
    const all = this.#report.findings.filter((each) => Boolean(each.suppressed) === showsSuppressed);
    const total = countOf(all.length, showsSuppressed ? "suppressed finding" : "finding");
    byId("status").textContent =
      terms.length > 0 ? `${formatCount(this.#rows.length)} of ${total}, for ${listOf(terms)}` : total;
    byId("clear").hidden = terms.length === 0;
    byId("expand").hidden = byId("collapse").hidden = this.#rows.length === 0;
    byId("expand").textContent =
      this.#rows.length > FindingList.#PAGE ? `Open the first ${String(FindingList.#PAGE)}` : "Open all";
    this.#show(FindingList.#PAGE);
  }

  /**
   * @param {string} name
   * @param {number} count
   */
  #groupHeading(name, count) {
    const rule = this.#filter.groupsByRule ? this.#report.rules.find(({ id }) => id === name) : undefined;
    return html(
      "div",
      "group",
      html("h3", "", name, " ", html("span", "count", formatCount(count))),
      rule && html("p", "", rule.summary),
    );
  }

  /** @param {number} count Of rows, from the first. */
  #show(count) {
    /** @type {Map<string, number>} */
    const sizes = new Map();
    for (const { outer } of this.#rows) sizes.set(outer, (sizes.get(outer) ?? 0) + 1);
    this.#shown = Math.min(count, this.#rows.length);
    const list = document.createDocumentFragment();
    let card = html("div");
    this.#rows.slice(0, this.#shown).forEach(({ finding, outer, inner }, index) => {
      const before = this.#rows[index - 1];
      if (before?.outer !== outer) {
        card = html("div", "card");
        list.append(this.#groupHeading(outer, sizes.get(outer) ?? 0), card);
      }
      if (before?.outer !== outer || before.inner !== inner) card.append(html("h4", "", inner));
      card.append(this.#viewOf(finding).element);
    });
    byId("list").replaceChildren(list);

    const left = this.#rows.length - this.#shown;
    const more = (/** @type {string} */ label, /** @type {number} */ added) =>
      button(label, () => { this.#focusRow(this.#shown, this.#shown + added); });
    byId("more").replaceChildren();
    if (left === 0) return;
    byId("more").append(html("p", "", `${formatCount(this.#shown)} of ${formatCount(this.#rows.length)} are listed.`));
    if (left > FindingList.#PAGE) byId("more").append(more(`Show ${String(FindingList.#PAGE)} more`, FindingList.#PAGE));
    byId("more").append(more("Show all", left));
  }

  /**
   * @param {number} index
   * @param {number} count The rows to list, if that one is not listed yet.
   */
  #focusRow(index, count = index + FindingList.#PAGE) {
    const row = this.#rows[index];
    if (!row) return;
    if (index >= this.#shown) this.#show(count);
    this.#viewOf(row.finding).summary.focus();
  }

  /**
   * Opening thousands would stall the browser for seconds.
   * @param {boolean} isOpen
   */
  #setAllOpen(isOpen) {
    const views = isOpen ? this.#shownViews().slice(0, FindingList.#PAGE) : this.#views.values();
    for (const view of views) view.setOpen(isOpen);
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const index = this.#shownViews().findIndex(({ summary }) => summary === event.target);
    /** @type {Record<string, number>} */
    const targets = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: this.#shown - 1 };
    const target = targets[event.key];
    if (index < 0 || target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#focusRow(target);
  }

  /** Opens the finding whose fingerprint ends the page's address. */
  #followLink() {
    const wanted = this.#report.findings.find(({ fingerprint }) => `#${fingerprint}` === location.hash);
    if (!wanted) return;
    const indexOfWanted = () => this.#rows.findIndex(({ finding }) => finding === wanted);
    if (indexOfWanted() < 0) {
      this.#filter.clear(Boolean(wanted.suppressed));
      this.#update();
    }
    this.#focusRow(indexOfWanted());
    this.#viewOf(wanted).setOpen(true);
    this.#viewOf(wanted).element.scrollIntoView();
  }

  /** Paper has every finding that matches, and all of them open unless they are too many. */
  #preparePrint() {
    const shown = this.#shown;
    this.#show(this.#rows.length);
    const closed = this.#shownViews().filter(({ element }) => !element.open);
    const opened = this.#rows.length <= FindingList.#PAGE ? closed : [];
    for (const view of opened) view.setOpen(true);
    const restore = () => {
      for (const view of opened) view.setOpen(false);
      this.#show(shown);
    };
    addEventListener("afterprint", restore, { once: true });
  }
}
