// Plays back what the figure has painted. surface.py writes the operations.
"use strict";
/* exported playBack */

/**
 * @param {CanvasRenderingContext2D} pen @param {any[][]} operations
 * @param {ArrayBuffer} data The arrays, into which an operation points with a start and an end.
 */
function playBack(pen, operations, data) {
  /** @typedef {[number, number]} Span */
  const floats = (/** @type {Span} */ [start, end]) => new Float32Array(data, 4 * start, end - start);
  const words = (/** @type {Span} */ [start, end]) => new Uint32Array(data, 4 * start, end - start);
  const css = (/** @type {number} */ argb) => `rgba(${(argb >> 16) & 255},${(argb >> 8) & 255},${argb & 255},${(argb >>> 24) / 255})`;

  /** @param {Float32Array} xy Paths, with NaN between them. */
  function trace(xy, x = 0, y = 0) {
    for (let at = 0, isOpen = false; at < xy.length; at += 2) {
      if (!Number.isNaN(xy[at])) pen[isOpen ? "lineTo" : "moveTo"](x + xy[at], y + xy[at + 1]);
      isOpen = !Number.isNaN(xy[at]);
    }
  }

  /** @param {[string, number, number, string, number[]]} look */
  function stroke([colour, width, opacity, ends, dashes]) {
    const lineCap = ends === "flat" ? "butt" : ends;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity, lineCap, lineJoin: "round" });
    pen.setLineDash(dashes.map((length) => length * width));
    pen.stroke();
  }

  /** @param {number} width @param {number} height */
  const scrap = (width, height) =>
    /** @type {CanvasRenderingContext2D} */ (Object.assign(document.createElement("canvas"), { width, height }).getContext("2d"));

  /** @param {[string, number, boolean]} look */
  function fill([colour, opacity, hatched]) {
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
    if (hatched) {
      const tile = Object.assign(scrap(8, 8), { fillStyle: colour });
      for (let at = 0; at < 8; at++) tile.fillRect(at, 7 - at, 1, 1);
      pen.fillStyle = pen.createPattern(tile.canvas, "repeat") || colour;
    }
    pen.fill();
  }

  /** @type {Record<string, (...parts: any[]) => void>} */
  const painters = {
    lines: (span, look) => (trace(floats(span)), stroke(look)),
    fill: (span, look) => (trace(floats(span)), fill(look)),
    faces(span, tints) {
      const [corners, colours] = [floats(span), words(tints)];
      for (let at = 0; 2 * at < colours.length; at++) {
        pen.beginPath();
        trace(corners.subarray(8 * at, 8 * at + 8));
        pen.closePath();
        fill([css(colours[2 * at]), 1, false]);
        stroke([css(colours[2 * at + 1]), 0.6, 1, "flat", []]);
      }
    },
    box(rect, edge, inside, radius) {
      /** @type {any} */ (pen).roundRect(...rect, radius);
      if (inside) fill(inside);
      if (edge) stroke(edge);
    },
    symbols(span, outline, diameter, inside, edge, width, opacity) {
      const xy = floats(span);
      for (let at = 0; at < xy.length; at += 2) {
        pen.beginPath();
        if (outline) trace(floats(outline), xy[at], xy[at + 1]);
        else pen.arc(xy[at], xy[at + 1], diameter / 2, 0, 2 * Math.PI);
        pen.closePath();
        if (inside) fill([inside, opacity, false]);
        if (width) stroke([edge, width, opacity, "flat", []]);
      }
    },
    image([left, top, across, down], span, width, smooth) {
      const abgr = words(span).map((argb) => (argb & 0xff00ff00) | ((argb >> 16) & 255) | ((argb & 255) << 16));
      const picture = scrap(width, abgr.length / width);
      picture.putImageData(new ImageData(new Uint8ClampedArray(abgr.buffer), width), 0, 0);
      Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: smooth });
      pen.drawImage(picture.canvas, left, top, across, down);
    },
    text(x, baseline, line, colour, size, bold) {
      Object.assign(pen, { fillStyle: colour, globalAlpha: 1, font: `${bold ? 600 : 400} ${size}px Inter, system-ui, sans-serif` });
      pen.fillText(line, x, baseline);
    },
    clipBox: ([left, top, across, down]) => (pen.save(), pen.rect(left, top, across, down), pen.clip()),
    clip: (span) => (pen.save(), trace(floats(span)), pen.clip()),
    move: (x, y, turn, scale) => (pen.save(), pen.translate(x, y), pen.rotate((turn * Math.PI) / 180), pen.scale(scale, scale)),
    restore: () => pen.restore(),
  };
  for (const [name, ...parts] of operations) {
    pen.beginPath();
    painters[name](...parts);
  }
}
