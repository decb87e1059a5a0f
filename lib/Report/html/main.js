// Fills body.html from the page's data, once all the other scripts have run.

addEventListener("DOMContentLoaded", () => {
  /** @type {unknown} */
  const data = JSON.parse(byId("data").textContent);
  const report = /** @type {CheckReport} */ (data);
  document.title = `culint: ${headline(report)} in ${report.project}`;
  byId("project").textContent = report.project;
  byId("version").textContent = `culint ${report.version}`;
  byId("summary").append(html("div", "overview", summarySection(report)));
  byId("coverage").append(html("div", "", coverageSection(report)));
  byId("page").hidden = false;
  if (report.findings.length > 0) {
    new FindingList(report);
    return;
  }
  byId("keys").hidden = true;
  byId("browser").replaceWith(html("p", "aside", "None. The coverage below says how much that proves."));
});
