// Makes elements. A string always becomes a text node, never markup.
/* exported html, svg, byId, button, formatCount, countOf, listOf, withNames, fromMarkdown */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {string | Attributes} attributes A string is the class.
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all))
    if (value !== "") element.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function html(tag, attributes = "", ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id Of an element of body.html. */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const element = html("button", { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

const countFormat = new Intl.NumberFormat("en");

/** @param {number} count */
function formatCount(count) {
  return countFormat.format(count);
}

/**
 * "1 unit", "1,200 units".
 * @param {number} count
 * @param {string} noun
 */
function countOf(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/**
 * "a, b and c".
 * @param {string[]} items
 */
function listOf(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * Sets the 'quoted' names of a message as code. The quotes stay, for copying.
 * @param {string} message
 */
function withNames(message) {
  return message
    .split(/(?<!\w)('[^']+')(?!\w)/)
    .map((part, index) => (index % 2 === 1 ? html("code", "name", part) : part));
}

/**
 * One paragraph of a rule's page. A link leaves its text, since its target is not in the report.
 * @param {string} text
 */
function fromMarkdown(text) {
  return text
    .split("`")
    .map((part, index) =>
      index % 2 === 1 ? html("code", "", part) : part.replace(/\]\([^)]*\)|[[*]/g, ""),
    );
}
