// The upper part of a picture: the whole buffer to scale, with the grid laid over it.
/* exported Overview */

/**
 * Blocks side by side: block n is at `first` moved by n steps.
 * @typedef {{first: Span, step: number, count: number}} Tiling
 */

/**
 * @param {Span[]} spans
 * @returns {Span}
 */
function hullOf(spans) {
  return { from: Math.min(...spans.map((s) => s.from)), to: Math.max(...spans.map((s) => s.to)) };
}

/**
 * @param {Tiling} tiling
 * @param {number} block
 * @returns {Span}
 */
function tileOf({ first, step }, block) {
  return { from: first.from + block * step, to: first.to + block * step };
}

class Overview {
  /**
   * @param {Witness} witness
   * @param {Canvas} canvas
   */
  constructor(witness, canvas) {
    this.witness = witness;
    this.canvas = canvas;
    const { accesses, extent, kind } = witness.picture;
    const spans = [{ from: 0, to: extent ?? 1 }, ...accesses.flatMap((each) => witness.touches(each))];
    // Only an overrun is about the part of a grid that lies beyond the buffer.
    if (kind === "overrun" || extent === null)
      for (const tiling of accesses.map((each) => this.#tilingOf(each)))
        if (tiling) spans.push(tileOf(tiling, 0), tileOf(tiling, tiling.count - 1));
    const shown = hullOf(spans);
    if (extent === null) shown.to += (shown.to - shown.from) / 8;
    this.scale = new Scale(shown, 2, canvas.width - 2);
  }

  /**
   * Null unless each block has a part of the buffer to itself.
   * @param {Access} access
   * @returns {Tiling | null}
   */
  #tilingOf({ layout, axis, length, index }) {
    const { grid, block } = this.witness.picture;
    if (!layout) return null;
    const last = layout.start + layout.threadStep * ((block[axis] ?? 1) - 1);
    const first = { from: Math.min(layout.start, last), to: Math.max(layout.start, last) + length };
    // A launch has at least the blocks up to the witness's.
    const count = grid[axis] ?? (index[3 + axis] ?? 0) + 1;
    return Math.abs(layout.blockStep) < first.to - first.from ? null : { first, step: layout.blockStep, count };
  }

  /**
   * @param {Tiling} tiling
   * @param {number} y
   * @param {Access} [access] Its own block is left out, to be drawn on top.
   */
  #drawBlocks(tiling, y, access) {
    const { canvas, scale } = this;
    const own = access?.index[3 + access.axis];
    if (tiling.count === 0) return;
    if (Math.abs(tiling.step) * scale.pixelsPerOffset < 5) {
      const all = scale.pixels(hullOf([tileOf(tiling, 0), tileOf(tiling, tiling.count - 1)]));
      canvas.box("block", all, y, 20, 3);
      // In the longer of the parts that the witness's block leaves.
      const cut = own === undefined ? all.to : scale.x(tileOf(tiling, own).from);
      const [from, to] = cut - all.from > all.to - cut ? [all.from, cut] : [cut, all.to];
      const text = `blocks 0–${String(tiling.count - 1)}`;
      if (text.length * Canvas.CHARACTER_WIDTH + 16 < to - from) canvas.label("quiet", (from + to) / 2, y + 14, text);
      return;
    }
    // A grid may have millions of blocks beyond the edges.
    const edges = [scale.from, scale.to].map((at) => Math.floor((at - tiling.first.from) / tiling.step));
    const end = Math.min(Math.max(...edges) + 2, tiling.count);
    for (let block = Math.max(Math.min(...edges) - 1, 0); block < end; block++)
      if (block !== own && scale.shows(tileOf(tiling, block)))
        this.#drawBlock("block", tileOf(tiling, block), y, this.#namesOf(block, access));
  }

  /**
   * From long to short, for the block that has this index along the access's axis.
   * @param {number} block
   * @param {Access} [access]
   */
  #namesOf(block, access) {
    const index = access?.index.map((each, at) => (at === 3 + access.axis ? block : each));
    const name = access && index ? this.witness.coordinates({ ...access, index }, "block") : String(block);
    return [`block ${name}`, name];
  }

  /**
   * @param {string} kind
   * @param {Span} span
   * @param {number} y
   * @param {string[]} texts The first that fits is shown.
   */
  #drawBlock(kind, span, y, texts) {
    const { from, to } = this.scale.pixels(span, 5);
    this.canvas.box(kind, { from: from + 1, to: to - 1 }, y, 20, 3);
    const text = texts.find((each) => each.length * Canvas.CHARACTER_WIDTH + 8 < to - from);
    if (text) this.canvas.label(kind === "block" ? "quiet" : "", (from + to) / 2, y + 14, text);
  }

  /**
   * The blocks of one access, and a pin where the witness's thread is.
   * @param {Access} access
   * @param {string} tone
   * @param {number} y
   */
  #drawAccess(access, tone, y) {
    const { witness, canvas, scale } = this;
    const touches = witness.touches(access);
    const own = hullOf(touches.slice(0, 1));
    const x = scale.x((own.from + own.to) / 2);
    canvas.label(`strong ${tone}`, x, y + 11, witness.action(access));
    if (access.index.length === 0) {
      this.#drawBlock(`block own ${tone}`, own, y + 22, [amountOf(access.length, "byte")]);
      return;
    }
    const tiling = this.#tilingOf(access);
    const block = access.index[3 + access.axis] ?? 0;
    if (tiling) {
      this.#drawBlocks(tiling, y + 22, access);
      this.#drawBlock(`block own ${tone}`, tileOf(tiling, block), y + 22, this.#namesOf(block, access));
    } else {
      const count = amountOf(touches.length, "thread");
      const texts = [`${count} of block ${witness.coordinates(access, "block")}`, count];
      this.#drawBlock(`block own ${tone}`, hullOf(touches), y + 22, touches.length > 1 ? texts : []);
    }
    canvas.arrow(tone, x, y + 14, y + 22);
  }

  /** @param {number} y */
  #drawBuffer(y) {
    const { witness, canvas, scale } = this;
    const { extent } = witness.picture;
    const end = extent ?? scale.to;
    canvas.box(extent === null ? "buffer is-open" : "buffer", scale.pixels({ from: 0, to: end }), y, 22);
    const faults = witness.faults();
    for (const span of faults) canvas.box("fault", scale.pixels(span), y, 22);
    canvas.label("quiet", scale.x(end), y + 37, extent === null ? "?" : witness.label(extent));
    const { from, to } = hullOf(faults);
    for (const offset of faults.length > 0 ? [0, from, to] : [0])
      canvas.label("quiet", scale.x(offset), y + 37, witness.label(offset));
  }

  /**
   * @param {number} top
   * @returns The y of the buffer's lower edge.
   */
  draw(top) {
    const { picture, covered } = this.witness;
    let y = top;
    if (picture.kind === "uncovered") {
      const { share, grid, axis, extent } = picture;
      const x = this.scale.x((covered + (extent ?? 0)) / 2);
      this.canvas.label("strong first", x, y + 11, "no thread");
      this.canvas.arrow("first", x, y + 16, y + 44);
      this.#drawBlocks({ first: { from: 0, to: share }, step: share, count: grid[axis] ?? 0 }, y + 22);
      y += 46;
    }
    picture.accesses.forEach((access, index) => {
      this.#drawAccess(access, index === 0 ? "first" : "second", y);
      y += 46;
    });
    this.#drawBuffer(y);
    return y + 22;
  }
}
