// The calculator's card keys and copy buttons. The server reads whatever the fields then hold.

import { toast } from "../upcard.js";

const TOTAL = /^\s*(hard|soft|[hs]\s*\d|(1[1-9]|2[01])\s*$)/i;
const LAST_CARD = /[\s,]*(10|[^\s,])[shcd♠♥♣♦]?[\s,]*$/i;

function edited(text, key, several) {
  const cards = TOTAL.test(text) || !several ? "" : text.trim();
  if (key.dataset.rank) return cards ? `${cards},${key.dataset.rank}` : key.dataset.rank;
  return key.dataset.edit === "undo" ? cards.replace(LAST_CARD, "") : "";
}

document.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-rank], [data-edit]");
  if (key) {
    const group = key.closest("[data-cards]");
    const field = group.querySelector("input");
    field.value = edited(field.value, key, group.dataset.cards === "several");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (target.closest("[data-copy]")) {
    target.previousElementSibling.select();
    // Unlike navigator.clipboard, this works on a phone that reaches Upcard over plain HTTP.
    toast(document.execCommand("copy") ? "Copied." : "It is selected, ready to copy.");
  }
});

// Editing one of the ten counts says that they are the shoe.
document.addEventListener("input", ({ target }) => {
  if (target.closest("#left")) document.getElementById("gone-shoe").checked = true;
});

// "My own set" means another set under another profile, so the address names the indices themselves.
if (new URLSearchParams(location.search).get("indices") === "profile") {
  history.replaceState(history.state, "", document.getElementById("result").dataset.link);
}
