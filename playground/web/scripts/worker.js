// Starts Python from the files that the page posts, and then passes events in and pictures out.
"use strict";
/* global unpacked */

(() => {
  const scope = /** @type {any} */ (self);
  const ROOT = "https://runtime.invalid/";
  /** @type {any[][]} */
  let inbox = [];
  /** @type {any} */
  let page = null;
  let handled = 0;
  let timer = 0;
  let isDue = false;
  // A timer of 0 ms would wait for 4.
  const soon = new MessageChannel();

  /** @param {Uint8Array} bytes */
  const address = (bytes) => `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(bytes))}`;

  /** @param {ArrayBuffer} bundle A length, a JSON list of names and sizes, and then the files. */
  function filesIn(bundle) {
    let at = 4 + new DataView(bundle).getUint32(0, true);
    /** @type {[string, number][]} */
    const index = JSON.parse(new TextDecoder().decode(new Uint8Array(bundle, 4, at - 4)));
    return new Map(index.map(([name, size]) => [name, new Uint8Array(bundle, (at += size) - size, size)]));
  }

  /** @type {(packages: ArrayBuffer) => void} */
  let receive;
  const packages = new Promise((resolve) => (receive = resolve));

  /** @param {any} part @param {object} start */
  async function begin(part, start) {
    const files = filesIn(await unpacked(part));
    const file = (/** @type {string} */ name) => /** @type {Uint8Array} */ (files.get(name));
    // Pyodide fetches its parts. Here they come from the page, and nothing else can be reached.
    scope.fetch = async (/** @type {any} */ url) =>
      new Response(file(String(url).replace(ROOT, "")), { headers: { "content-type": "application/wasm" } });
    const [{ loadPyodide }, module] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(address(file(name)))));
    const python = await loadPyodide({
      indexURL: ROOT,
      createPyodideModule: module.default,
      lockFileContents: new TextDecoder().decode(file("pyodide-lock.json")),
      env: { PYTHONPATH: "/app", PYTHONDONTWRITEBYTECODE: "1" },
    });
    scope.postMessage({ progress: 0.6 });
    for (const [name, bytes] of filesIn(await packages)) {
      if (name === "mathematics.ttf") scope.postMessage({ font: bytes.slice().buffer });
      if (!name.startsWith("app/")) continue;
      python.FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
      python.FS.writeFile(`/${name}`, bytes, { canOwn: true });
    }
    const pen = new scope.OffscreenCanvas(1, 1).getContext("2d");
    const measure = (/** @type {string} */ text, /** @type {number} */ size, /** @type {boolean} */ bold) => {
      pen.font = `${bold ? 600 : 400} ${size}px Inter, system-ui, sans-serif`;
      return pen.measureText(text).width;
    };
    python.runPython("import sys; sys.path_importer_cache.clear()");
    page = python.pyimport("playground.web.page").Page(JSON.stringify(start), measure);
    Object.assign(scope, { python, page }); // for a debugger, and the tests
    wake();
  }

  function wake() {
    clearTimeout(timer);
    if (!isDue && page) soon.port1.postMessage(0);
    isDue = Boolean(page);
  }

  soon.port2.onmessage = () => {
    isDue = false;
    const events = inbox;
    handled += inbox.length;
    inbox = [];
    try {
      page.handle(JSON.stringify(events));
      const wait = page.work();
      const taken = page.take();
      const [news, data] = taken.toJs();
      taken.destroy();
      scope.postMessage({ news, data: data.buffer, handled }, [data.buffer]);
      if (wait === 0) wake();
      else if (wait > 0) timer = scope.setTimeout(wake, 1000 * wait);
    } catch (error) {
      scope.postMessage({ failure: String(error) });
    }
  };

  scope.onmessage = (/** @type {MessageEvent} */ { data }) => {
    if (data.python) begin(data.python, data.start).catch((error) => scope.postMessage({ failure: String(error) }));
    else if (data.packages) receive(data.packages);
    else {
      inbox.push(data);
      wake();
    }
  };
})();
