// Runs a drill's question: its clock, its keypad and its focus. The server grades.

import { fillChart } from "./drill-chart.js";
import { flashCards, replayCards } from "./drill-cards.js";

// The second half of a double click must not answer the question that the first half brought.
const DOUBLE_CLICK_MS = 350;
const TICK_MS = 100;
const KEPT_CLOCK = "drill clock";

// Counts only the time while it is running and the tab is on view.
class Stopwatch {
  #banked = 0;
  #since = null;
  #wanted = false;
  isFair = true; // not if the cards were paused, or shown twice
  hasDealt = false;

  // A reload carries on from where the clock stood.
  constructor(question, signal) {
    const kept = JSON.parse(sessionStorage.getItem(KEPT_CLOCK));
    if (question && kept?.question === question) {
      this.#banked = kept.seconds * 1000;
      this.hasDealt = kept.hasDealt;
      this.isFair = !kept.hasDealt;
    }
    addEventListener("pagehide", () => {
      const { seconds, hasDealt } = this;
      if (question) sessionStorage.setItem(KEPT_CLOCK, JSON.stringify({ question, seconds, hasDealt }));
    }, { signal });
  }

  get seconds() {
    return (this.#banked + (this.#since === null ? 0 : performance.now() - this.#since)) / 1000;
  }

  run(wanted = this.#wanted) {
    this.#banked = this.seconds * 1000;
    this.#wanted = wanted;
    this.#since = wanted && !document.hidden ? performance.now() : null;
  }
}

let leaving;
let shownAt = -Infinity;

function keepTime(form, watch, signal) {
  const clock = document.querySelector("[data-clock]");
  const limit = Number(form.dataset.limit);
  const { seconds, expired } = form.elements;
  const timer = setInterval(() => {
    clock.textContent = `${watch.seconds.toFixed(1)} s`;
    if (!limit) return;
    form.style.setProperty("--time-left", Math.max(1 - watch.seconds / limit, 0));
    if (watch.seconds < limit || expired.value) return;
    expired.value = "yes";
    for (const typed of form.querySelectorAll("[data-keypad] input")) typed.value = "";
    form.requestSubmit();
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", () => watch.run(), { signal });
  form.addEventListener("submit", () => (seconds.value = watch.isFair ? watch.seconds.toFixed(2) : ""), true);
}

function useKeypad(pad) {
  const input = pad.querySelector("input");
  // Keeps the caret in the field, so that keys and taps can be mixed.
  pad.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
  pad.addEventListener("click", ({ target: { dataset: { key } } }) => {
    const text = input.value;
    if (key === "⌫") input.value = text.slice(0, -1);
    else if (key === "−") input.value = /^[-−]/.test(text) ? text.slice(1) : key + text.replace("+", "");
    else if (key && text.length < input.maxLength) input.value += key;
  });
}

function showStage() {
  leaving?.abort();
  leaving = new AbortController();
  const stage = document.getElementById("stage");
  const form = stage.querySelector("[data-question]");
  const watch = new Stopwatch(form?.dataset.question, leaving.signal);
  const parts = {
    "[data-keypad]": useKeypad,
    "[data-replay]": replayCards,
    "[data-blank-chart]": () => fillChart(form),
    "[data-flash]": () => flashCards(form, watch, leaving.signal),
  };
  (stage.querySelector("[data-focus]") ?? stage).focus({ preventScroll: true });
  if (form) keepTime(form, watch, leaving.signal);
  watch.run(true);
  for (const [selector, start] of Object.entries(parts)) stage.querySelectorAll(selector).forEach(start);
  document.getElementById("announcer").textContent = stage.querySelector("[data-announce]")?.textContent ?? "";
}

document.addEventListener("click", (event) => {
  const isRepeat = event.detail > 1 || event.pointerType === "touch";
  if (!isRepeat || performance.now() - shownAt > DOUBLE_CLICK_MS) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// A key that is held down must not run through the questions, or through a deck.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

document.addEventListener("htmx:afterSettle", () => {
  shownAt = performance.now();
  showStage();
  scrollTo(0, 0);
});
showStage();
