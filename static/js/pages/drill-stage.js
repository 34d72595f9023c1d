// Starts each question of a drill, and moves the focus to it.

import { clock } from "../controls/clock.js";
import "../controls/number-entry.js";
import { flashCards, replayCards } from "./drill-cards.js";
import { fillChart } from "./drill-chart.js";

let leaving;

export function leaveStage() {
  leaving?.abort();
  clock.start(null);
}

export function showStage() {
  leaving?.abort();
  leaving = new AbortController();
  const stage = document.getElementById("stage");
  const form = stage.querySelector("[data-question]");
  const parts = {
    "[data-replay]": replayCards,
    "[data-blank-chart]": () => fillChart(form),
    "[data-flash]": () => flashCards(form, leaving.signal),
  };
  (stage.querySelector("[data-focus]") ?? stage).focus({ preventScroll: true });
  clock.start(form);
  for (const [selector, start] of Object.entries(parts)) stage.querySelectorAll(selector).forEach(start);
  document.getElementById("announcer").textContent = stage.querySelector("[data-announce]")?.textContent ?? "";
}
