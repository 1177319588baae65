// Passes the user's events to the engine, and shows what comes back. It decides nothing itself.
"use strict";
/* global playBack, match, unpacked */

(() => {
  const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const [body, plot] = [document.body, /** @type {HTMLCanvasElement} */ (byId("plot"))];
  const start = JSON.parse(byId("start").textContent || "");
  const PREFIX = "model-playground/";
  /** @type {Map<string, [any[][], ArrayBuffer]>} */
  const layers = new Map();
  /** @type {Record<string, string>} */
  const kept = {};
  /** @type {any[]} Of the runtime: Python, and then the packages. */
  const parts = [];
  /** @type {number[][]} Where a finger works the figure. Elsewhere on the canvas, it scrolls the page. */
  let plots = [];
  /** @type {Worker} */
  let worker;
  /** @type {Element | null} A field that holds what the engine has not been told. */
  let editing = null;
  let [sent, handled, heardAt, busySince, isPainting, size, place] = [0, 0, 0, 0, false, [0, 0], ""];

  /** @param {any[]} event */
  function send(...event) {
    if (!worker) return;
    sent++;
    body.removeAttribute("data-settled");
    busySince = busySince || performance.now();
    worker.postMessage(event);
  }

  /** @param {string} why */
  function fail(why) {
    body.setAttribute("data-failed", "");
    byId("failure").textContent = `The interactive part of this page cannot run here. ${why}`;
  }

  function recall() {
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) kept[key.slice(PREFIX.length)] = localStorage[key];
      return true;
    } catch {
      return false; // as in a sandboxed frame
    }
  }

  /** Python starts in the worker while this thread is still reading the packages. */
  function begin() {
    if (!("DecompressionStream" in window && "OffscreenCanvas" in window && "WebAssembly" in window))
      return fail("This browser is too old. Any browser from 2023 or later will do.");
    const forbidden = () => fail("The site that shows it may forbid workers or WebAssembly. Open the page in a tab of its own.");
    try {
      worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(byId("worker").textContent || "")}`, { type: "module" });
    } catch {
      return forbidden();
    }
    worker.onerror = forbidden;
    worker.onmessage = ({ data }) => hear(data);
    [sent, handled] = [0, 0];
    const link = start.opensLinks ? location.hash.replace(/^#scene=|^#.*/, "") : "";
    worker.postMessage({ python: parts[0], start: { ...start, mayKeep: recall(), kept, link } });
    byId("progress").setAttribute("value", "0.2");
    resize();
  }

  function sendPackages() {
    if (worker) unpacked(parts[1]).then((packages) => worker.postMessage({ packages }, [packages]), (error) => fail(String(error)));
  }

  /** @param {any} message */
  function hear(message) {
    heardAt = performance.now();
    if (message.failure) return fail(`Its engine stopped: ${message.failure.trim().split("\n").pop()}`);
    if (message.progress) return byId("progress").setAttribute("value", message.progress);
    if (message.font) return void /** @type {any} */ (document.fonts).add(new FontFace("Page Math", message.font));
    const news = JSON.parse(message.news);
    handled = message.handled;
    for (const [index, operations] of Object.entries(news.layers || {})) layers.set(index, [operations, message.data]);
    if (news.layers) paintSoon(news.size);
    if (news.ready) body.setAttribute("data-ready", "");
    const isInUse = (/** @type {Element} */ field) => field === editing || (field === document.activeElement && handled < sent);
    for (const [id, nodes] of Object.entries(news.regions || {})) match(byId(id), nodes, isInUse);
    if (news.place) follow(news.place);
    if (news.about) {
      plot.setAttribute("aria-label", news.about.picture);
      body.toggleAttribute("data-charts", news.about.charts);
      plots = news.about.plots;
    }
    for (const [name, text] of Object.entries(news.keep || {})) keep(name, text);
    if (news.resume) start.latest = news.resume;
    if (news.download) offer(news.download[0], news.download[1]);
    if (news.link) showText("Copy this link. It holds the points and the settings.", `${new URL("playground.html", location.href)}#scene=${news.link}`);
    if (news.fault) console.error(news.fault);
    if (news.frames) plot.dataset.frames = String(Number(plot.dataset.frames || 0) + 1);
    busySince = news.busy || handled < sent ? (news.frames && handled < sent ? heardAt : busySince || heardAt) : 0;
    if (news.settled && handled === sent) body.dataset.settled = String(handled);
    else body.removeAttribute("data-settled");
  }

  /** @param {[number, boolean, number]} now The stage, whether it is the recap, and the lines on show. */
  function follow(now) {
    const [before, after] = [place, now.join()];
    place = after;
    if (!before || before === after) return;
    const isNewStage = !before.startsWith(`${now[0]},${now[1]},`);
    const column = byId("reading");
    if (isNewStage) [column, document.documentElement].forEach((each) => (each.scrollTop = 0));
    else if (column.clientHeight) column.scrollTop = column.scrollHeight;
    else byId("work").lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} name @param {string} text */
  function keep(name, text) {
    kept[name] = text;
    try {
      localStorage[PREFIX + name] = text;
    } catch {
      // The page has said that it cannot keep answers.
    }
  }

  /** @param {string} words @param {string} text */
  function showText(words, text) {
    byId("copy").hidden = false;
    byId("copy-words").textContent = words;
    const area = Object.assign(/** @type {HTMLTextAreaElement} */ (byId("copy-text")), { value: text });
    area.focus();
    area.select();
  }

  /** @param {string} name @param {string} text */
  function offer(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    // A frame drops a download without a word.
    if (window !== window.top) showText(`If nothing was downloaded, copy this text into a file named ${name}.`, text);
  }

  /** @param {number[]} logical */
  function paintSoon(logical) {
    size = logical;
    if (isPainting) return;
    isPainting = true;
    requestAnimationFrame(() => {
      isPainting = false;
      const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
      if (plot.width !== width || plot.height !== height) Object.assign(plot, { width, height });
      const pen = /** @type {CanvasRenderingContext2D} */ (plot.getContext("2d"));
      pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      pen.clearRect(0, 0, size[0], size[1]);
      for (const [, [operations, data]] of [...layers].sort(([one], [other]) => Number(one) - Number(other))) playBack(pen, operations, data);
    });
  }

  function resize() {
    send("size", byId("figure").clientWidth, byId("figure").clientHeight);
  }

  /** @type {Map<number, number[]>} */
  const fingers = new Map();
  let [isPinching, lastPress] = [false, { at: [0, 0], time: 0 }];
  const where = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  const apart = (/** @type {number[][]} */ [one, other]) => Math.hypot(one[0] - other[0], one[1] - other[1]);

  plot.onpointerdown = (event) => {
    plot.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, where(event));
    isPinching = fingers.size > 1;
    const isDouble = event.timeStamp - lastPress.time < 350 && apart([lastPress.at, where(event)]) < 8;
    lastPress = { at: where(event), time: isDouble ? 0 : event.timeStamp };
    const kind = isPinching ? "cancel" : isDouble ? "double" : "press";
    send("point", kind, ...where(event), event.button ? "right" : "left", event.shiftKey, event.pointerType === "touch");
  };
  plot.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = [...fingers.values()];
    const now = [...fingers.set(event.pointerId, where(event)).values()];
    if (now.length === 2 && apart(now)) send("zoom", (now[0][0] + now[1][0]) / 2, (now[0][1] + now[1][1]) / 2, apart(before) / apart(now));
    else if (!isPinching) send("point", "move", ...where(event));
  };
  plot.onpointerup = plot.onpointercancel = (event) => {
    if (fingers.delete(event.pointerId)) send("point", event.type === "pointerup" ? "release" : "cancel", ...where(event));
  };
  plot.addEventListener("touchstart", (event) => {
    const corner = plot.getBoundingClientRect();
    const [x, y] = [event.touches[0].clientX - corner.left, event.touches[0].clientY - corner.top];
    if (plots.some(([left, top, width, height]) => x >= left && x <= left + width && y >= top && y <= top + height)) event.preventDefault();
  }, { passive: false });
  plot.oncontextmenu = (event) => event.preventDefault();
  plot.addEventListener("wheel", (event) => {
    // Otherwise the wheel is for scrolling the page.
    if (!event.ctrlKey && document.activeElement !== plot) return;
    event.preventDefault();
    send("zoom", ...where(event), Math.exp(Math.sign(event.deltaY) * 0.15));
  });
  plot.onkeydown = (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    if (event.key === "Tab" || event.altKey || /^F\d/.test(event.key) || (isCommand && event.key.toLowerCase() !== "z")) return;
    event.preventDefault();
    send("key", event.key, event.shiftKey, isCommand);
  };

  /** @param {Event} event @param {string} kind */
  function pass(event, kind) {
    const control = /** @type {HTMLInputElement | null} */ (/** @type {Element} */ (event.target).closest(`[data-${kind}]`));
    if (!control || (control.dataset.confirm && control.dataset.sure === undefined && askAgain(control))) return;
    send(kind, control.getAttribute(`data-${kind}`), control.value);
  }

  /** @param {HTMLElement} control A sandboxed frame has no dialogs, so the button itself asks. */
  function askAgain(control) {
    control.textContent = `${control.dataset.confirm} Press again.`;
    control.dataset.sure = "";
    return true;
  }

  document.onclick = (event) => pass(event, "click");
  document.onchange = (event) => ((editing = null), pass(event, "change"));
  document.oninput = (event) => {
    editing = /** @type {Element} */ (event.target);
    pass(event, "input");
  };
  document.addEventListener("focusout", () => (editing = null));
  document.onkeydown = (event) => void (event.key === "Enter" && pass(event, "enter"));
  let pointedAt = "";
  document.onpointerover = (event) => {
    const point = /** @type {Element} */ (event.target).closest("[data-point]")?.getAttribute("data-point") || "";
    if (point !== pointedAt) send("hover", "point", (pointedAt = point));
  };
  byId("task").onclick = () => byId("question").scrollIntoView({ block: "nearest" });
  byId("copy-close").onclick = () => (byId("copy").hidden = true);
  byId("stop").onclick = () => {
    const askedAt = performance.now();
    send("stop");
    setTimeout(() => {
      if (heardAt > askedAt) return;
      // One step of the fit is stuck, and nothing can reach it.
      worker.terminate();
      start.resume = start.latest;
      layers.clear();
      begin();
      sendPackages();
    }, 1500);
  };
  setInterval(() => (byId("busy").hidden = !(busySince && body.hasAttribute("data-ready") && performance.now() - busySince > 1200)), 300);
  new ResizeObserver(resize).observe(byId("figure"));
  window.addEventListener("hashchange", () => start.opensLinks && location.reload());
  // The runtime comes last in the file, so that the words and the picture show while it is still being read.
  Object.assign(window, { playgroundPart: (/** @type {object} */ part) => (parts.push(part) === 1 ? begin() : sendPackages()) });
  window.addEventListener("DOMContentLoaded", () => parts.length < 2 && fail("Its runtime is missing or cut short."));
})();
