// The table's focus and small controls. The server deals, prices and grades.

import { clock } from "../controls/clock.js";
import { guardNewQuestion } from "../controls/guard.js";
import "../controls/number-entry.js";

const game = document.getElementById("game");
const dialog = document.getElementById("options");
const byId = (id) => document.getElementById(id);
let focusedId;
let entered; // the bet or count field, as it was before the last swap
let isTabbing = false; // if so, the focus stays where it was put
let turn = byId("table").dataset.turn;

// Thinking time starts once the last card has landed.
function startClock() {
  const ends = byId("table").getAnimations({ subtree: true }).map((a) => a.effect.getTiming().delay);
  clock.start(byId("moves"), Math.max(0, ...ends));
}

// Space must deal, and not press whichever control was last clicked.
function focusMoves() {
  if (dialog.open || byId("moves").contains(document.activeElement)) return;
  (byId("count") ?? byId("moves")).focus({ preventScroll: true });
}

// Left to htmx, the new table is laid out beside the old one first, which doubles a click's cost.
game.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || detail.target.id !== "table") return;
  focusedId = isTabbing && document.activeElement.id;
  entered = byId("bet") ?? byId("count");
  detail.swapOverride = "outerHTML"; // a removed form no longer inherits it
  detail.target.replaceChildren();
});

// A bet that was chosen stays until it is made, and a half-typed count until it is given.
game.addEventListener("htmx:afterSwap", ({ target }) => {
  const field = target.id === "table" && entered && byId(entered.id);
  if (!field || field.defaultValue !== entered.defaultValue) return;
  if (field.id === "count" && target.dataset.turn !== turn) return;
  field.value = entered.value;
  markChips();
});

game.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target === dialog && !dialog.open) dialog.showModal();
  if (target.id !== "table") return;
  if (focusedId) byId(focusedId)?.focus({ preventScroll: true });
  if (detail.requestConfig.elt.elements?.profile) byId("open-options").click();
  if (target.dataset.turn !== turn) {
    turn = target.dataset.turn;
    byId("toast").textContent = "";
    guardNewQuestion();
    startClock();
    if (document.activeElement === byId("bet")) byId("bet").blur();
    focusMoves();
  } else if (!isTabbing) {
    focusMoves();
  }
});

addEventListener("pointerdown", () => (isTabbing = false));
addEventListener("keydown", ({ key }) => (isTabbing ||= key === "Tab"));
dialog.addEventListener("close", focusMoves);

function markChips() {
  for (const chip of game.querySelectorAll("[data-bet]")) {
    chip.setAttribute("aria-pressed", chip.dataset.bet === byId("bet").value);
  }
}

game.addEventListener("input", ({ target }) => target.id === "bet" && markChips());

game.addEventListener("click", ({ target }) => {
  const { bet, closes } = target.closest("button")?.dataset ?? {};
  if (closes !== undefined) dialog.close();
  if (bet) {
    byId("bet").value = bet;
    markChips();
    byId("moves").focus({ preventScroll: true });
  }
});

// Another tab may have played on, or changed the settings.
document.addEventListener("visibilitychange", () => document.hidden || htmx.trigger(game, "refresh"));
addEventListener("pageshow", ({ persisted }) => persisted && htmx.trigger(game, "refresh"));

// Space has nothing to press during a hand, and should not scroll the table away.
byId("main").addEventListener("keydown", (event) => {
  if (event.key === " " && event.target.id === "moves") event.preventDefault();
});

startClock();
focusMoves();
