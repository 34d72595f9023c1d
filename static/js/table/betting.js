// Stacks chips into the bet's field, as the keypad types into its own. The server reads and checks it.

import { centreOf, mayMove, slideFrom } from "./motion.js";
import { sounds } from "./sounds.js";

const CENTS = 100;
const MOST_CHIPS_DRAWN = 10;

const table = document.getElementById("table");
const field = () => document.getElementById("bet");
const cents = (text) => Math.round(text.replace(/,(?=\d{3})/g, "").replace(",", ".") * CENTS) || 0;
let earlier = []; // what the field held before each press, for Undo

// The largest chips go at the bottom, as a dealer asks.
function showStacks() {
  let left = Math.max(cents(field().value), 0);
  const colours = [];
  for (const button of [...table.querySelectorAll("[data-chip]")].reverse()) {
    const value = cents(button.dataset.chip);
    for (; left >= value && colours.length < MOST_CHIPS_DRAWN; left -= value) {
      colours.push(button.firstElementChild.classList[1]);
    }
  }
  const stacks = [...table.querySelectorAll("[data-next-bet]")];
  const spots = table.querySelector("#moves [name=spots]:checked")?.value ?? stacks.length;
  stacks.forEach((stack, at) => {
    const chips = at < spots ? colours : [];
    stack.replaceChildren(...chips.map((className) => Object.assign(document.createElement("i"), { className })));
  });
  table.classList.add("betting");
  return stacks;
}

// With no stake of the last round to show, the circle has the bet that Deal would make.
const showFirstBet = () => field() && !table.querySelector(".stake") && showStacks();

function setBet(text) {
  field().value = text;
  document.getElementById("announcer").textContent = text ? `Bet ${text}` : "No bet";
  sounds.chips();
  return showStacks();
}

table.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-chip], [data-tool]");
  if (!button || table.classList.contains("dealing")) return;
  const { chip, tool } = button.dataset;
  if (tool === "undo") return earlier.length && setBet(earlier.pop());
  earlier.push(field().value);
  if (tool) return setBet(tool === "rebet" ? field().defaultValue : "");
  const stacks = setBet(String((cents(field().value) + cents(chip)) / CENTS));
  if (mayMove()) for (const stack of stacks) stack.lastChild && slideFrom(centreOf(button), stack.lastChild);
});

table.addEventListener("input", ({ target }) => target.matches("#bet, #moves [name=spots]") && showStacks());

// A bet that was being made stays until it is dealt. `before` is the form that has just been replaced.
export function keepBet(before, isSameRound) {
  const [was, now] = [before.elements.bet, field()];
  if (!was || !now || !isSameRound || was.defaultValue !== now.defaultValue) {
    earlier = [];
    return showFirstBet();
  }
  now.value = was.value;
  const spots = before.querySelector("[name=spots]:checked");
  if (spots && document.getElementById(spots.id)) document.getElementById(spots.id).checked = true;
  if (earlier.length || now.value !== now.defaultValue) showStacks();
  else showFirstBet();
}

showFirstBet();
