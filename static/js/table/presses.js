// A press made while the table is busy waits its turn. It is played on the hand that it was meant
// for, or else the player is told that it was not.

import { toast } from "../upcard.js";

const LAST_LOOK_MS = 600; // at a round's last cards, before a waiting deal takes them away
const DEALS = /^(deal|sit out|dealer deals)/;
const KEYS = /^(.|Enter|Backspace)$/;

const game = document.getElementById("game");
const table = document.getElementById("table");
const handOnShow = () => document.getElementById("moves").dataset.hand;
const waiting = [];
let requests = 0;
let lastLook;
let landedAt = -Infinity;

// The latest move, until its cards have landed.
export const sent = { move: "", isAnswered: false };

const isBusy = () => requests > 0 || table.classList.contains("dealing") || lastLook !== undefined;

// After a hit, or before any answer, the player still has the same hand in mind. After any other
// move they know that it is done with, and mean the next.
function wait(press) {
  const meansThisHand = !sent.isAnswered || sent.move === "play:hit";
  waiting.push({ ...press, hand: meansThisHand && handOnShow(), followsDeal: DEALS.test(sent.move) });
  table.dispatchEvent(new Event("upcard:hurry"));
}

function buttonFor({ key, move }) {
  const selector = key ? `[aria-keyshortcuts~="${CSS.escape(key)}" i]` : `[name=move][value="${CSS.escape(move)}"]`;
  return table.querySelector(selector);
}

function playWaiting() {
  while (waiting.length && !isBusy()) {
    const press = waiting[0];
    const button = buttonFor(press);
    const move = button?.name === "move" ? button.value : "";
    const lookMs = landedAt + LAST_LOOK_MS - performance.now();
    if (DEALS.test(move) && !press.followsDeal && lookMs > 0) {
      lastLook = setTimeout(() => ((lastLook = undefined), (landedAt = -Infinity), playWaiting()), lookMs);
      return;
    }
    waiting.shift();
    if (move.startsWith("play:") && press.hand && press.hand !== handOnShow()) {
      waiting.length = 0;
      toast("That hand was already over, so your last press was not played.");
    } else if (move.startsWith("reply")) {
      waiting.length = 0; // it was meant for a chip, before anybody spoke
    } else if (!(DEALS.test(move) && press.followsDeal)) {
      if (move === "play:hit") for (const later of waiting) later.hand ||= handOnShow();
      button?.click();
    }
  }
}

game.addEventListener("click", (event) => {
  const button = event.target.closest("#table [name=move]");
  if (!button) return;
  if (!isBusy()) return Object.assign(sent, { move: button.value, isAnswered: false });
  event.preventDefault();
  event.stopPropagation();
  const isDoubleClick = event.detail && !sent.isAnswered && button.value === sent.move;
  if (!isDoubleClick) wait({ move: button.value });
}, { capture: true });

// The key's button may not be on show yet, so the key itself waits.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!isBusy() || !KEYS.test(key) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("input:not([type=radio]), dialog, select")) return;
  if ([" ", "Enter"].includes(key) && target.closest("a, button, input, summary")) return;
  if (key.toUpperCase() === "M") return;
  event.preventDefault();
  event.stopPropagation();
  wait({ key: key === " " ? "Space" : key });
}, { capture: true });

game.addEventListener("htmx:beforeSend", ({ detail: { xhr, target } }) => {
  if (target.id === "edge") return;
  requests += 1;
  xhr.addEventListener("loadend", () => {
    requests -= 1;
    if (xhr.status !== 200) [waiting.length, sent.move] = [0, ""]; // they counted on this one
    playWaiting();
  });
});

export const isAnyWaiting = () => waiting.length > 0;

// Call this once the new controls are in.
export function cardsHaveLanded() {
  if (sent.isAnswered) landedAt = performance.now();
  Object.assign(sent, { move: "", isAnswered: false });
  queueMicrotask(playWaiting);
}
