// What follows from the numbers of a witness, and the same in words.
/* exported Witness, amountOf */

/** @typedef {{from: number, to: number}} Span The end is exclusive. */
/** @typedef {Span & {thread: number}} ThreadSpan */

/**
 * @param {number} a
 * @param {number} b
 * @returns {number}
 */
function greatestDivisor(a, b) {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

/**
 * "4096 bytes", with the digits as code and messages have them.
 * @param {number} count
 * @param {string} noun
 */
function amountOf(count, noun) {
  return `${String(count)} ${noun}${count === 1 ? "" : "s"}`;
}

class Witness {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    const { accesses, extent, space, alignment } = picture;
    const sizes = accesses.flatMap(({ offset, length }) => [offset ?? 0, length]);
    /** The offsets that one cell of the close-up stands for. */
    this.cell = space === "buffer" ? [...sizes, extent ?? 0, alignment].reduce(greatestDivisor) || 1 : 1;
    /** Each access is of one cell, so cells are elements and go by their indices. */
    this.hasElements =
      space !== "buffer" ||
      accesses.every(({ length, index }) => length === this.cell && index.length > 0);
    /** For a grid that is too small: the first element that it leaves out. */
    this.covered = picture.share * (picture.grid[picture.axis] ?? 0);
  }

  /**
   * An offset as the picture labels it.
   * @param {number} offset
   */
  label(offset) {
    return String(this.hasElements ? Math.floor(offset / this.cell) : offset);
  }

  /**
   * The threads of the witness's block that are known to make the access, itself among them.
   * @param {Access} access
   * @returns {ThreadSpan[]}
   */
  touches({ peers, index, axis, offset, length }) {
    const own = index[axis] ?? 0;
    const others = peers.flatMap(({ first, count, offset, step }) =>
      Array.from({ length: count }, (_, n) => ({ thread: first + n, from: offset + n * step })),
    );
    return [{ thread: own, from: offset ?? 0 }, ...others.filter(({ thread }) => thread !== own)].map(
      (each) => ({ ...each, to: each.from + (length || this.cell) }),
    );
  }

  /**
   * Whether a thread that touches this has the witness's fault too.
   * @param {Span} span
   */
  isFaulty({ from, to }) {
    const { kind, extent, alignment } = this.picture;
    if (kind === "misaligned") return from % alignment !== 0;
    return kind === "overrun" && (from < 0 || to > (extent ?? Infinity));
  }

  /**
   * Where things go wrong: outside the buffer, left out, raced on, or misaligned.
   * @returns {Span[]}
   */
  faults() {
    const { kind, accesses } = this.picture;
    const extent = this.picture.extent ?? 0;
    if (kind === "uncovered") return [{ from: this.covered, to: extent }];
    if (kind !== "overrun") {
      const own = accesses.flatMap((access) => this.touches(access).slice(0, 1));
      const [from, to] = [Math.max(...own.map((s) => s.from)), Math.min(...own.map((s) => s.to))];
      return from < to ? [{ from, to }] : [];
    }
    const outside = accesses
      .flatMap((access) => this.touches(access))
      .filter((each) => this.isFaulty(each))
      .flatMap(({ from, to }) => [
        { from, to: Math.min(to, 0) },
        { from: Math.max(from, extent), to },
      ])
      .filter(({ from, to }) => from < to)
      .sort((a, b) => a.from - b.from);
    /** @type {Span[]} */
    const merged = [];
    for (const span of outside) {
      const last = merged.at(-1);
      if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
      else merged.push(span);
    }
    return merged;
  }

  /**
   * "5" or "(5, 1)", with as many axes as the launch uses.
   * @param {Access} access
   * @param {"thread" | "block"} of
   */
  coordinates(access, of) {
    const first = of === "thread" ? 0 : 3;
    const sizes = of === "thread" ? this.picture.block : this.picture.grid;
    const isUsed = (/** @type {number} */ axis) =>
      (sizes[axis] ?? 1) > 1 || this.picture.accesses.some(({ index }) => index[first + axis]);
    const own = access.index.slice(first, first + (isUsed(2) ? 3 : isUsed(1) ? 2 : 1));
    return own.length === 1 ? own.join() : `(${own.join(", ")})`;
  }

  /**
   * "thread 232 of block 3 writes".
   * @param {Access} access
   */
  action(access) {
    if (access.index.length === 0) return `the call ${access.verb}`;
    const [thread, block] = [this.coordinates(access, "thread"), this.coordinates(access, "block")];
    return `thread ${thread} of block ${block} ${access.verb}`;
  }

  /** "'data'", "a row of shared 'tile'". */
  subject() {
    const { buffer, isShared, space, accesses, axis } = this.picture;
    const name = buffer ? `${isShared ? "shared " : ""}'${buffer}'` : "the buffer";
    if (space === "size") return `the size along ${"xyz".charAt(accesses[0]?.axis ?? axis)}, for ${name}`;
    return space === "row" ? `a row of ${name}` : name;
  }

  /** "1000 elements of 4 bytes". */
  size() {
    const { extent, space } = this.picture;
    if (extent === null) return "size not known";
    const unit = this.hasElements ? amountOf(extent / this.cell, "element") : amountOf(extent, "byte");
    return this.hasElements && space === "buffer" ? `${unit} of ${amountOf(this.cell, "byte")}` : unit;
  }

  /** "4 blocks of 256 threads"; empty for a call on the host. */
  launch() {
    const { grid, block, triesBlock } = this.picture;
    const shape = (/** @type {(number | null)[]} */ sizes, /** @type {string} */ noun) => {
      if (sizes.includes(null)) return `an unknown number of ${noun}s`;
      const text = sizes.join(" × ").replace(/( × 1)+$/, "");
      return `${text} ${noun}${text === "1" ? "" : "s"}`;
    };
    if (grid.length === 0) return "";
    const tried = triesBlock ? " (a size that was tried)" : "";
    return `${shape(grid, "block")} of ${shape(block, "thread")}${tried}`;
  }

  /** @param {Access} access */
  #sentence(access) {
    const { offset, length, line } = access;
    const bytes = length > 0 ? `${amountOf(length, "byte")} at ` : "";
    // The message of a race counts in bytes.
    const byte = this.picture.kind === "race" && offset ? ` (byte ${String(offset)})` : "";
    let what = access === this.picture.accesses[0] ? "a place whose offset is not known" : "the same place";
    if (offset !== null)
      what = this.hasElements ? `element ${this.label(offset)}${byte}` : `${bytes}offset ${String(offset)}`;
    return `${this.action(access)} ${what}${line ? ` on line ${String(line)}` : ""}`;
  }

  /** All that the picture shows of the fault, for those who do not see it too. */
  describe() {
    const { kind, accesses, extent, share, alignment } = this.picture;
    const sentences = accesses.map((each) => this.#sentence(each));
    if (kind === "uncovered") {
      const left = amountOf((extent ?? 0) - this.covered, "element");
      sentences.push(`each block takes ${amountOf(share, "element")}, which leaves ${left} with no thread`);
    }
    const others = accesses
      .flatMap((access) => this.touches(access).slice(1))
      .filter((each) => this.isFaulty(each)).length;
    if (kind === "misaligned") sentences.push(`that is no multiple of ${String(alignment)}`);
    if (accesses[0]?.index.length === 0) {
      const outside = this.faults().reduce((sum, { from, to }) => sum + to - from, 0);
      sentences.push(`that is ${amountOf(outside, "byte")} outside the buffer`);
    }
    if (others > 0) {
      const fault = kind === "overrun" ? "outside" : "misaligned";
      const verb = others === 1 ? "is" : "are";
      sentences.push(`at least ${amountOf(others, "more thread")} of that block ${verb} ${fault} too`);
    }
    return sentences.map((each) => `${each.charAt(0).toUpperCase()}${each.slice(1)}.`).join(" ");
  }
}
