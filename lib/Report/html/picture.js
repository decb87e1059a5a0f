// The figure of a witness: its drawing, maps of a launch that has rows, and a caption.
/* exported witnessFigure */

/**
 * @param {Witness} witness
 * @param {number} width
 */
function drawWitness(witness, width) {
  const canvas = new Canvas(width);
  const { accesses } = witness.picture;
  const hasOverview = accesses.every(({ offset }) => offset !== null);
  const overview = hasOverview ? new Overview(witness, canvas) : null;
  const bufferEnd = overview?.draw(0) ?? 0;
  // A copy has no threads to look at closely.
  if (accesses[0]?.index.length === 0) return canvas.finish(bufferEnd + 22);

  const top = overview ? bufferEnd + 40 : 0;
  const ground = canvas.box("lens", { from: 0, to: width }, top, 0);
  canvas.labelMargin = 8;
  const closeUp = new CloseUp(witness, canvas);
  const bottom = closeUp.draw(top);
  ground.setAttribute("height", String(bottom - top));
  if (overview) {
    const { from, to } = overview.scale.pixels(closeUp.scale);
    const points = [from, bufferEnd, to, bufferEnd, width, top + 1, 0, top + 1].join(" ");
    canvas.element.prepend(svg("polygon", { class: "lens", points }));
  }
  return canvas.finish(bottom);
}

/**
 * Where the witness's threads are in their block, or its blocks in the grid, seen along z.
 * @param {Witness} witness
 * @param {"thread" | "block"} of
 */
function launchMap(witness, of) {
  const { accesses, grid, block } = witness.picture;
  const [columns, rows] = of === "thread" ? block : grid;
  if (!columns || !rows || rows === 1 || accesses.length === 0) return null;
  const side = Math.min(12, 192 / columns, 96 / rows);
  const [width, height] = [Math.max(columns * side, 12), Math.max(rows * side, 12)];
  const [across, down] = [width / columns, height / rows];
  const canvas = new Canvas(width);
  canvas.box("block", { from: 0, to: width }, 0, height);
  if (side >= 3) {
    for (let n = 1; n < columns; n++) canvas.path("mesh", [[n * across, 0], [n * across, height]]);
    for (let n = 1; n < rows; n++) canvas.path("mesh", [[0, n * down], [width, n * down]]);
  }
  accesses.forEach(({ index }, order) => {
    const [x = 0, y = 0] = index.slice(of === "thread" ? 0 : 3);
    const [size, from] = [Math.max(side, 5), x * across];
    const kind = order === 0 ? "thread own first" : "thread own second";
    canvas.box(kind, { from, to: from + size }, y * down, size, order === 0 ? 0 : size);
  });
  const drawing = canvas.finish(height);
  drawing.setAttribute("width", String(width));
  drawing.setAttribute("aria-hidden", "true");
  const names = [...new Set(accesses.map((each) => witness.coordinates(each, of)))];
  const whole = `${of === "thread" ? "a block" : "a grid"} of ${String(columns)} × ${String(rows)}`;
  return html("div", "map", drawing, html("span", "", `${of} ${listOf(names)} in ${whole}`));
}

/** @param {Witness} witness */
function legendOf(witness) {
  const { kind, accesses, block } = witness.picture;
  const fault = { overrun: "outside", uncovered: "left out", race: "raced on", misaligned: "misaligned" };
  const withPeers = accesses.find((each) => witness.touches(each).length > 1);
  const along = withPeers && block.slice(1).some((size) => size !== 1) ? ` along ${"xyz".charAt(withPeers.axis)}` : "";
  const when = accesses.some(({ isInLoop }) => isInLoop) ? " and iteration" : "";
  const key = (/** @type {string} */ swatch, /** @type {string} */ text) =>
    html("li", "", html("span", `swatch ${swatch}`), text);
  return html(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    key("faulty", fault[kind]),
    accesses.some(({ index }) => index.length > 0) && key("own", "thread of the witness"),
    accesses.some(({ layout }) => layout?.blockStep) && key("block", "where a block's index points, before any guard"),
    withPeers && key("peer", `others${along}, worked out for the same inputs${when}`),
  );
}

/** @param {Picture} picture */
function witnessFigure(picture) {
  const witness = new Witness(picture);
  const stage = html("div", { class: "stage", role: "img", "aria-label": `A drawing of ${witness.subject()}` });
  let drawnWidth = 0;
  const draw = (/** @type {number} */ width) => {
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    stage.replaceChildren(drawWitness(witness, width));
  };
  // Printing does not wait for the observer.
  draw(720);
  // The drawing changes the stage's height, which an observer must not see in the same frame.
  const ruler = html("div");
  new ResizeObserver(() => { draw(ruler.clientWidth); }).observe(ruler);
  const maps = [launchMap(witness, "block"), launchMap(witness, "thread")];
  return html(
    "figure",
    "witness",
    html(
      "p",
      "facts",
      html("span", "", withNames(`${witness.subject()}: ${witness.size()}`)),
      html("span", "", witness.launch()),
    ),
    ruler,
    stage,
    maps.some(Boolean) && html("div", "maps", maps),
    html("figcaption", "", html("p", "", witness.describe()), legendOf(witness)),
  );
}
