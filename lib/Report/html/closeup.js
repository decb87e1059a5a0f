// The lower part of a picture: the cells around the fault, and the threads that come to them.
/* exported CloseUp */

class CloseUp {
  static #CELL_HEIGHT = 28;
  /** A row of threads with its label and its arrows. */
  static #THREADS_HEIGHT = 62;

  /**
   * @param {Witness} witness
   * @param {Canvas} canvas
   */
  constructor(witness, canvas) {
    this.witness = witness;
    this.canvas = canvas;
    this.isPlaced = witness.picture.accesses.every(({ offset }) => offset !== null);
    const at = witness.picture.accesses[0]?.offset ?? witness.covered;
    const cellWidth = Math.max(witness.label(at).length + 1, 4) * Canvas.CHARACTER_WIDTH + 14;
    const room = canvas.width - 24;
    const shown = this.#chooseCells(at, this.isPlaced ? Math.max(Math.floor(room / cellWidth), 3) : 1);
    const width = Math.min(((shown.to - shown.from) / witness.cell) * cellWidth * 1.5, room);
    this.scale = new Scale(shown, (canvas.width - width) / 2, (canvas.width + width) / 2);
  }

  /**
   * At most so many, with the access in their middle.
   * @param {number} at
   * @param {number} count
   * @returns {Span}
   */
  #chooseCells(at, count) {
    const { cell, picture } = this.witness;
    const [size, length] = [count * cell, picture.accesses[0]?.length ?? 0];
    if (!this.isPlaced) return { from: 0, to: cell };
    // Of an access that does not fit, the part where it goes wrong.
    const middle = length <= size ? at + length / 2 : (this.witness.faults()[0]?.from ?? at);
    const centred = cell * Math.floor((middle - size / 2) / cell);
    // Only an overrun needs cells that are not the buffer's.
    const first = at < 0 && picture.kind === "overrun" ? -Infinity : Math.min(at, 0);
    const end = picture.kind === "overrun" ? Infinity : Math.max(picture.extent ?? Infinity, at + length);
    const from = Math.max(Math.min(centred, end - size), first);
    return { from, to: Math.min(from + size, end) };
  }

  /** @param {number} y */
  #drawCells(y) {
    const { witness, canvas, scale } = this;
    const { extent, alignment, kind } = witness.picture;
    const faults = witness.faults();
    const inside = extent === null ? "buffer is-open" : "buffer";
    for (let from = scale.from; from < scale.to; from += witness.cell) {
      const isInside = from >= 0 && from < (extent ?? Infinity);
      const pixels = scale.pixels({ from, to: from + witness.cell });
      const isFault = faults.some((span) => span.from <= from && from < span.to);
      canvas.box(isFault ? "fault" : isInside ? inside : "outside", pixels, y, CloseUp.#CELL_HEIGHT);
      const text = this.isPlaced ? witness.label(from) : "?";
      canvas.label(isFault ? "on-fault" : isInside ? "" : "quiet", (pixels.from + pixels.to) / 2, y + 18, text);
    }
    if (kind === "overrun") {
      this.#drawEdge(extent ?? 0, y, "end");
      this.#drawEdge(0, y, "start");
    }
    if (kind === "uncovered") this.#drawEdge(witness.covered, y, "end of the grid");
    if (kind === "misaligned")
      for (let at = Math.ceil(scale.from / alignment) * alignment; at <= scale.to; at += alignment)
        this.#drawEdge(at, y, "aligned");
  }

  /**
   * @param {number} offset
   * @param {number} y
   * @param {string} text
   */
  #drawEdge(offset, y, text) {
    if (offset < this.scale.from || offset > this.scale.to) return;
    const x = this.scale.x(offset);
    this.canvas.path("edge", [[x, y - 3], [x, y + CloseUp.#CELL_HEIGHT + 6]]);
    this.canvas.label("", x, y + CloseUp.#CELL_HEIGHT + 18, text);
  }

  /**
   * The first access comes from above the cells, and the second from below.
   * @param {Access} access
   * @param {boolean} isFirst
   * @param {number} edge The y of the cells' edge on that side.
   */
  #drawThreads(access, isFirst, edge) {
    const { witness, canvas, scale } = this;
    const [tone, away] = isFirst ? ["first", -1] : ["second", 1];
    const touches = witness.touches(access).filter((each) => scale.shows(each));
    /** @type {ThreadSpan[]} */
    const drawn = [];
    for (const touch of touches) {
      if (drawn.some(({ from, to }) => from < touch.to && touch.from < to)) continue;
      const isOwn = drawn.length === 0;
      drawn.push(touch);
      const { from, to } = scale.pixels(touch);
      const x = (from + to) / 2;
      const kind = isOwn ? `own ${tone}` : witness.isFaulty(touch) ? "is-faulty" : "";
      const middle = edge + away * 28;
      const sharing = touches.filter((each) => each.from === touch.from).length - 1;
      // Threads that share a cell look like a stack of cards.
      if (sharing > 0) canvas.box("thread", { from: from + 6, to }, middle - 10 + away * 3, 20, 10);
      canvas.box(`thread ${kind}`, { from: from + 3, to: to - 3 }, middle - 10, 20, 10);
      canvas.label(isOwn ? "on-own" : "", x, middle + 4, String(touch.thread));
      canvas.arrow(isOwn ? tone : kind, x, edge + away * 18, edge + away * 2);
      if (!isOwn) continue;
      const more = sharing > 0 ? `, as ${sharing === 1 ? "does" : "do"} ${String(sharing)} more` : "";
      canvas.label(`strong ${tone}`, x, edge + away * 50 + 4, witness.action(access) + more);
    }
  }

  /** @param {number} y */
  #drawLastBlock(y) {
    const { witness, canvas, scale } = this;
    const { share } = witness.picture;
    for (let to = witness.covered; to > Math.max(scale.from, 0); to -= share) {
      const pixels = scale.pixels({ from: to - share, to });
      canvas.box("block", { from: pixels.from + 1, to: pixels.to - 1 }, y - 28, 20, 3);
      canvas.label("", (pixels.from + pixels.to) / 2, y - 14, `block ${String(to / share - 1)}`);
    }
  }

  /** @param {number} top */
  draw(top) {
    const { accesses, kind } = this.witness.picture;
    const y = top + (kind === "uncovered" ? 42 : CloseUp.#THREADS_HEIGHT + 6);
    if (kind === "uncovered") this.#drawLastBlock(y);
    this.#drawCells(y);
    accesses.forEach((access, index) => {
      this.#drawThreads(access, index === 0, index === 0 ? y : y + CloseUp.#CELL_HEIGHT);
    });
    return y + CloseUp.#CELL_HEIGHT + (accesses.length > 1 ? CloseUp.#THREADS_HEIGHT + 6 : 28);
  }
}
