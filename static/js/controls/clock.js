// Times an answer. It stops while the tab is hidden, and a reload carries on from where it stood.
//
// form[data-question]  names the question, and is sent with its `seconds`
// form[data-limit]     is sent as `expired` after that many seconds
// [data-clock]         shows the time

import { draft, keepDraft } from "./drafts.js";

const TICK_MS = 100;
const KEPT = "answer clock";

let bankedMs = 0;
let runningSince = null;
let isWanted = false;
let ticker;

const elapsedMs = () => bankedMs + (runningSince === null ? 0 : performance.now() - runningSince);
const seconds = () => Math.max(elapsedMs(), 0) / 1000;

export const clock = {
  question: null,
  isFair: true, // not if the cards were paused, or shown twice: then no time is sent
  hasDealt: false,

  // Times the form's question, from `delayMs` ahead if it is a new one. Without a form it stops.
  start(form, delayMs = 0) {
    const question = form?.dataset.question;
    if (question !== this.question) {
      const kept = JSON.parse(draft(KEPT));
      const isResumed = question && kept?.question === question;
      [bankedMs, runningSince] = [isResumed ? kept.seconds * 1000 : -delayMs, null];
      this.question = question;
      this.hasDealt = Boolean(isResumed && kept.hasDealt);
      this.isFair = !this.hasDealt;
    }
    this.run(Boolean(form));
    clearInterval(ticker);
    const face = document.querySelector("[data-clock]");
    if (form && face) ticker = setInterval(tick, TICK_MS, form, face);
  },

  run(wanted) {
    bankedMs = elapsedMs();
    isWanted = wanted;
    runningSince = wanted && !document.hidden ? performance.now() : null;
  },
};

function tick(form, face) {
  const limit = Number(form.dataset.limit);
  face.textContent = `${seconds().toFixed(1)} s`;
  if (!limit) return;
  form.style.setProperty("--time-left", Math.max(1 - seconds() / limit, 0));
  if (seconds() < limit || form.elements.expired.value) return;
  form.elements.expired.value = "yes";
  for (const typed of form.querySelectorAll("[data-keypad] input")) typed.value = "";
  form.requestSubmit();
}

// Captured, so that the time is in the form before htmx reads it.
document.addEventListener("submit", ({ target: form }) => {
  if (form.dataset.question) form.elements.seconds.value = clock.isFair ? seconds().toFixed(2) : "";
}, { capture: true });

document.addEventListener("visibilitychange", () => clock.run(isWanted));

addEventListener("pagehide", () => {
  const { question, hasDealt } = clock;
  if (question) keepDraft(KEPT, JSON.stringify({ question, hasDealt, seconds: seconds() }));
});
