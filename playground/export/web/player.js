// Shows frames that the playground has drawn. It draws nothing itself.
"use strict";
/* global numberVerdict */

/**
 * @typedef {{label: string, values: string[]}} Control
 * @typedef {{html: string, feedback: string, right: boolean}} Choice
 * @typedef {{prompt: string, hint: string, choices: Choice[], key?: Key | null}} Question
 * @typedef {{title: string, controls: Control[], frames: number[], hidden: number | null, question: Question | null, note: string}} Stage
 * @typedef {{svg: string, alt: string, caption: string, words: number}} Frame
 */

(() => {
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {{stages: Stage[], frames: Frame[], texts: string[]}} */
  const { stages, frames, texts } = JSON.parse(byId("data").textContent || "");
  const picture = /** @type {HTMLImageElement} */ (byId("picture"));
  /** @type {Map<number, Promise<string>>} */
  const unpacked = new Map();
  /** @type {HTMLInputElement[]} */
  let sliders = [];
  let place = 0;
  let wanted = 0;
  let isHidden = false;
  let timer = 0;

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {HTMLElement} parent @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   */
  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

  /** @param {number} index */
  async function unpack(index) {
    const bytes = Uint8Array.from(atob(frames[index].svg), (letter) => letter.charCodeAt(0));
    const inflating = new (/** @type {any} */ (window).DecompressionStream)("gzip");
    const drawing = await new Response(/** @type {any} */ (new Blob([bytes]).stream()).pipeThrough(inflating)).blob();
    return URL.createObjectURL(new Blob([drawing], { type: "image/svg+xml" }));
  }

  async function show() {
    const stage = stages[place];
    const cell = sliders.reduce((sum, slider, at) => sum * stage.controls[at].values.length + slider.valueAsNumber, 0);
    const index = (wanted = isHidden && stage.hidden !== null ? stage.hidden : stage.frames[cell]);
    sliders.forEach((slider, at) => {
      const value = stage.controls[at].values[slider.valueAsNumber];
      slider.setAttribute("aria-valuetext", value);
      /** @type {HTMLElement} */ (slider.nextElementSibling).textContent = value;
    });
    byId("reveal").hidden = !isHidden;
    byId("controls").hidden = isHidden;
    if (!unpacked.has(index)) unpacked.set(index, unpack(index));
    const source = await unpacked.get(index);
    if (index !== wanted || !source) return;
    Object.assign(picture, { src: source, alt: frames[index].alt });
    byId("caption").textContent = frames[index].caption;
    byId("words").innerHTML = texts[frames[index].words];
  }

  function reveal() {
    isHidden = false;
    show();
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    const button = document.getElementById("play");
    if (button) button.textContent = "Play";
  }

  /** @param {number} steps */
  function step(steps) {
    sliders[0].stepUp(steps);
    show();
  }

  function play() {
    if (timer) return pause();
    const slider = sliders[0];
    if (slider.value === slider.max) step(-slider.valueAsNumber);
    byId("play").textContent = "Pause";
    const tick = () => (slider.value === slider.max ? pause() : step(1));
    timer = window.setInterval(tick, Math.min(800, 15000 / Number(slider.max)));
  }

  /** @param {Stage} stage */
  function buildControls(stage) {
    const box = byId("controls");
    box.textContent = "";
    sliders = stage.controls.map((control) => {
      const row = add(box, "label", { className: "slider" });
      add(row, "span", { textContent: control.label });
      const slider = add(row, "input", { type: "range", max: String(control.values.length - 1) });
      slider.value = "0";
      slider.oninput = () => (pause(), show());
      add(row, "output", {});
      return slider;
    });
    if (sliders.length === 1) {
      const row = add(box, "div", { className: "row" });
      add(row, "button", { textContent: "Step back", onclick: () => (pause(), step(-1)) });
      add(row, "button", { textContent: "Play", id: "play", onclick: play });
      add(row, "button", { textContent: "Step on", onclick: () => (pause(), step(1)) });
    }
  }

  /** @param {Question} question @param {HTMLElement} box */
  function buildQuestion(question, box) {
    add(box, "p", { innerHTML: question.prompt, className: "prompt" });
    const answers = add(box, "div", { className: question.choices.length ? "choices" : "row" });
    const feedback = add(box, "p", { id: "feedback" });
    feedback.setAttribute("role", "status");
    /** @param {boolean} right @param {string} why */
    const judge = (right, why) => {
      feedback.innerHTML = `<b>${right ? "✓ Right." : "× Not yet."}</b> ${why}`;
      if (right) reveal();
    };
    for (const choice of question.choices) {
      const button = add(answers, "button", { type: "button", innerHTML: choice.html });
      button.onclick = () => ((button.className = choice.right ? "right" : "wrong"), judge(choice.right, choice.feedback));
    }
    const key = question.key;
    if (key) {
      const entry = add(answers, "input", { placeholder: "Your number" });
      entry.setAttribute("aria-label", "Your number");
      // A sandboxed frame does not let a form be submitted.
      const check = () => {
        const { right, words } = numberVerdict(entry.value, key);
        if (right === null) feedback.textContent = words;
        else judge(right, words);
      };
      add(answers, "button", { textContent: "Check", onclick: check });
      entry.onkeydown = (event) => void (event.key === "Enter" && check());
    }
    if (question.hint) {
      const hint = add(box, "details", {});
      add(hint, "summary", { textContent: "Hint" });
      add(hint, "p", { innerHTML: question.hint });
    }
  }

  /** @param {number} index */
  function open(index) {
    pause();
    const stage = stages[(place = index)];
    isHidden = stage.hidden !== null;
    byId("stage").innerHTML = stage.title;
    byId("note").textContent = stage.note;
    byId("question").textContent = "";
    if (stage.question) buildQuestion(stage.question, byId("question"));
    buildControls(stage);
    byId("count").textContent = `Stage ${index + 1} of ${stages.length}`;
    byId("back").setAttribute("aria-disabled", String(index === 0));
    byId("next").setAttribute("aria-disabled", String(index === stages.length - 1));
    show();
  }

  byId("reveal").onclick = reveal;
  byId("back").onclick = () => place > 0 && open(place - 1);
  byId("next").onclick = () => place < stages.length - 1 && open(place + 1);
  byId("stages").hidden = stages.length < 2;
  open(0);
})();
