// Turns a part of the runtime back into its files. runtime.py packs them.
"use strict";
/* exported unpacked */

/**
 * @param {{size: number, digits: string, text: string}} part Five digits of base 85 for each four bytes.
 * @returns {Promise<ArrayBuffer>}
 */
function unpacked({ size, digits, text }) {
  const [worth, words] = [new Uint8Array(128), new Uint32Array(text.length / 5)];
  for (let digit = 0; digit < 85; digit++) worth[digits.charCodeAt(digit)] = digit;
  for (let at = text.length - 1; at >= 0; at--) words[(at / 5) | 0] = words[(at / 5) | 0] * 85 + worth[text.charCodeAt(at)];
  const zipped = /** @type {any} */ (new Blob([new Uint8Array(words.buffer, 0, size)]).stream());
  return new Response(zipped.pipeThrough(new /** @type {any} */ (self).DecompressionStream("gzip"))).arrayBuffer();
}
