// Gives what would make the page hard to read: faint text, a page that is wider than its window,
// a heading that skips a level, and a label that leaves its picture.

(() => {
  /** @param {string} colour As `rgb(1, 2, 3)`. */
  function luminance(colour) {
    const [red = 0, green = 0, blue = 0] = (colour.match(/[\d.]+/g) ?? [])
      .map((part) => Number(part) / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  /**
   * @param {Element} element
   * @returns {string}
   */
  function groundOf(element) {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" && element.parentElement ? groundOf(element.parentElement) : colour;
  }

  /**
   * The fill of the last box that was drawn under a label, or else the label's halo.
   * @param {SVGTextElement} label
   */
  function groundOfLabel(label) {
    const { x, y, width, height } = label.getBBox();
    const middle = new DOMPoint(x + width / 2, y + height / 2);
    const boxes = [...(label.ownerSVGElement?.querySelectorAll("rect") ?? [])];
    const under = boxes.filter((box) => !box.closest("defs") && box.isPointInFill(middle)).at(-1);
    const fills = [getComputedStyle(label).stroke, under && getComputedStyle(under).fill];
    return fills.find((fill) => fill?.startsWith("rgb")) ?? groundOf(label);
  }

  /** @type {Set<string>} */
  const problems = new Set();
  for (const element of document.body.querySelectorAll("*")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (!hasText || !element.checkVisibility()) continue;
    const style = getComputedStyle(element);
    const isLabel = element instanceof SVGTextElement;
    const colours = isLabel ? [style.fill, groundOfLabel(element)] : [style.color, groundOf(element)];
    const light = colours.map((colour) => luminance(colour) + 0.05);
    if (Math.max(...light) / Math.min(...light) < 4.5) problems.add(`faint text: ${colours.join(" on ")}`);
    const frame = element.closest("figure")?.getBoundingClientRect();
    const own = element.getBoundingClientRect();
    if (frame && (own.left < frame.left || own.right > frame.right))
      problems.add(`outside its picture: ${element.textContent}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) problems.add("the page is wider than its window");
  let level = 0;
  for (const heading of document.querySelectorAll("h1, h2, h3, h4, h5")) {
    const own = Number(heading.tagName.charAt(1));
    if (own > level + 1) problems.add(`a heading skips a level: ${heading.textContent}`);
    level = own;
  }
  return [...problems];
})();
