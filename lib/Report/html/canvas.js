// An SVG that is drawn in the page's own pixels, so that its text keeps its size in any window.
/* exported Scale, Canvas */

/** Maps offsets to pixels. */
class Scale {
  /**
   * @param {Span} offsets
   * @param {number} left
   * @param {number} right
   */
  constructor(offsets, left, right) {
    this.from = offsets.from;
    this.to = offsets.to;
    this.left = left;
    this.right = right;
    this.pixelsPerOffset = (right - left) / (offsets.to - offsets.from);
  }

  /** @param {number} offset */
  x(offset) {
    const within = Math.min(Math.max(offset, this.from), this.to);
    return this.left + (within - this.from) * this.pixelsPerOffset;
  }

  /** @param {Span} span */
  shows(span) {
    return span.from < this.to && span.to > this.from;
  }

  /**
   * The pixels of a span, widened if it would be too thin to see.
   * @param {Span} span
   * @returns {Span}
   */
  pixels(span, minWidth = 3) {
    const [from, to] = [this.x(span.from), this.x(span.to)];
    const extra = Math.max(minWidth - (to - from), 0) / 2;
    return { from: from - extra, to: to + extra };
  }
}

class Canvas {
  /** Of the monospaced font of picture.css. */
  static CHARACTER_WIDTH = 7.3;
  static #count = 0;

  /** @type {(Span & {y: number})[]} */
  #labels = [];
  /** How near to the edges a label may come. */
  labelMargin = 0;

  /** @param {number} width */
  constructor(width) {
    this.width = width;
    this.hatchId = `hatch-${String(Canvas.#count++)}`;
    const stripes = svg(
      "pattern",
      { id: this.hatchId, width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
      svg("rect", { class: "hatch-ground", width: 6, height: 6 }),
      svg("rect", { class: "hatch-stripe", width: 2, height: 6 }),
    );
    this.element = svg("svg", "", svg("defs", "", stripes));
  }

  /**
   * @param {string} kind
   * @param {Span} pixels
   * @param {number} y
   * @param {number} height
   */
  box(kind, { from, to }, y, height, radius = 0) {
    const shape = svg("rect", { class: kind, x: from, y, width: Math.max(to - from, 0), height, rx: radius });
    if (kind === "fault") shape.setAttribute("fill", `url(#${this.hatchId})`);
    return this.element.appendChild(shape);
  }

  /**
   * @param {string} kind
   * @param {[number, number][]} points
   */
  path(kind, points) {
    this.element.append(svg("polyline", { class: kind, points: points.join(" ") }));
  }

  /**
   * @param {string} kind
   * @param {number} x
   * @param {number} from
   * @param {number} to
   */
  arrow(kind, x, from, to) {
    const base = to - 6 * Math.sign(to - from);
    this.path(`arrow ${kind}`, [[x, from], [x, base], [x - 3, base], [x, to], [x + 3, base], [x, base]]);
  }

  /**
   * Centres the text on x as far as the edges allow. It is left out if it would run into an
   * earlier one, so the most telling come first.
   * @param {string} kind
   * @param {number} x
   * @param {number} y
   * @param {string} text
   */
  label(kind, x, y, text) {
    const room = this.width - 2 * this.labelMargin;
    const width = Math.min(text.length * Canvas.CHARACTER_WIDTH, room);
    const from = this.labelMargin + Math.max(Math.min(x - this.labelMargin - width / 2, room - width), 0);
    const own = { from, to: from + width, y };
    if (this.#labels.some((each) => each.y === y && each.from < own.to + 5 && own.from < each.to + 5))
      return;
    this.#labels.push(own);
    const squeezed = width === room ? { textLength: width, lengthAdjust: "spacingAndGlyphs" } : undefined;
    this.element.append(svg("text", { class: kind, x: from + width / 2, y, ...squeezed }, text));
  }

  /** @param {number} height */
  finish(height) {
    this.element.setAttribute("viewBox", [0, 0, this.width, height].join(" "));
    return this.element;
  }
}
