// Makes the page's elements match the lists that the engine sends. tree.py writes them.
"use strict";
/* exported match */

/**
 * @param {Element} parent @param {any[]} nodes
 * @param {(field: Element) => boolean} isInUse Whether the user is ahead of the engine in that field.
 */
function match(parent, nodes, isInUse) {
  nodes.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (typeof node === "string") {
      if (!(old instanceof Text)) parent.insertBefore(new Text(node), old || null);
      else if (old.data !== node) old.data = node;
      return;
    }
    const [tag, { value, ...attributes }, ...children] = node;
    const isSame = old instanceof Element && old.localName === tag && old.getAttribute("data-key") === (attributes["data-key"] ?? null);
    const isMathematics = tag === "math" || parent.namespaceURI === "http://www.w3.org/1998/Math/MathML";
    const space = isMathematics ? "http://www.w3.org/1998/Math/MathML" : "http://www.w3.org/1999/xhtml";
    const part = /** @type {Element} */ (isSame ? old : document.createElementNS(space, tag));
    if (!isSame) old ? old.replaceWith(part) : parent.append(part);
    for (const name of part.getAttributeNames()) if (!(name in attributes) && name !== "open") part.removeAttribute(name);
    for (const [name, text] of Object.entries(attributes)) if (part.getAttribute(name) !== text) part.setAttribute(name, text);
    match(part, children, isInUse);
    const field = /** @type {HTMLInputElement} */ (part);
    if (value !== undefined && (field.value !== value || tag === "option") && !isInUse(field)) field.value = value;
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}
