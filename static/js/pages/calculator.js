// The calculator's pad. A tap edits the typed fields at once, so none is ever lost;
// the server reads whatever they then hold, and draws the cards.

import { toast } from "../upcard.js";

const TOTAL = /^\s*(hard|soft|[hs]\s*\d|(1[1-9]|2[01])\s*$)/i;
const CARD = /(10|[2-9atjqk])[shcd♠♥♣♦]?/gi;
const UNDONE = ["cards", "up", "seen", "split_hands", "gone", "suits"];
const TICKS = ["peeked", "free", "doubled"];
const MOST_UNDOS = 200;
const STORED = "calculator";

const form = document.getElementById("question");
const fields = form.elements;
const isTotal = (name) => name === "cards" && TOTAL.test(fields.cards.value);
const cardsIn = (name) => (isTotal(name) ? [] : (fields[name].value.match(CARD) ?? []));
const keyOf = (card) => card.toUpperCase().replace(/^(10|[TJQK]).?/, "10").replace(/^([A2-9]).?/, "$1");
const append = (name, cards) => (fields[name].value = [fields[name].value.trim(), ...cards].filter(Boolean).join(","));
const counts = () => [...form.querySelectorAll("#left input")];
const isSetByCounts = () => fields.gone.value === "shoe";

// Until a place is chosen by hand, taps follow the deal: two cards for you, the dealer's, then yours.
let followsTheDeal = true;
// The hand that the page opens with was never dealt.
let isExample = "example" in form.dataset;

const now = () => ({
  values: UNDONE.map((name) => fields[name].value.trim()),
  counts: isSetByCounts() ? counts().map((count) => count.value) : [],
  ticked: TICKS.filter((name) => fields[name].checked),
  place: fields.place.value,
  followsTheDeal,
  isExample,
});

function restore(state) {
  UNDONE.forEach((name, at) => (fields[name].value = state.values[at] ?? ""));
  state.counts.forEach((value, at) => (counts()[at].value = value));
  TICKS.forEach((name) => (fields[name].checked = Boolean(state.ticked?.includes(name))));
  fields.place.value = state.place;
  ({ followsTheDeal, isExample } = state);
}

let storage;
try {
  storage = sessionStorage;
} catch {
  // A browser that refuses cookies refuses this too. Undo then goes back as far as the last reload.
}

// What can be undone outlasts a reload, and a visit to another page. From the bare address, Undo
// brings back the shoe that was being followed.
let { earlier = [], last } = JSON.parse(storage?.getItem(STORED) ?? "{}");
const asked = ({ values, counts, ticked }) => JSON.stringify([values, counts, ticked]);
const isSame = (one, other) => asked(one) === asked(other);
if (last && isSame(last, now())) restore(last);
else earlier = last && !location.search ? [...earlier, last] : [];

function keep() {
  const hasHand = cardsIn("cards").length > 1 || isTotal("cards");
  if (followsTheDeal) fields.place.value = hasHand && !fields.up.value ? "up" : "cards";
  storage?.setItem(STORED, JSON.stringify({ earlier: earlier.slice(-MOST_UNDOS), last: now() }));
}

function add(rank) {
  const name = fields.place.value;
  if (name === "seen" && isSetByCounts()) return toast("Choose “From the cards seen” under “What is left” first.");
  if (isExample && name === "cards") fields.up.value = "";
  if ((isExample && name !== "seen") || isTotal(name)) fields[name].value = "";
  append(name, [rank]);
}

function remove(name, rank, at) {
  const cards = cardsIn(name);
  const keys = cards.map(keyOf);
  const found = keys[at] === rank ? at : keys.lastIndexOf(rank);
  if (found < 0) return;
  fields[name].value = cards.filter((_, place) => place !== found).join(",");
  fields.place.value = name;
  followsTheDeal = name === "cards" || (name === "up" && !fields.up.value);
}

function clearTheTable() {
  fields.cards.value = fields.up.value = "";
  fields.split_hands.value = "1";
  TICKS.forEach((name) => (fields[name].checked = false));
  followsTheDeal = true;
}

const EDITS = {
  // The dealer's card stays for another hand against it, until Clear is pressed again.
  clear() {
    if (followsTheDeal && (isExample || !fields.cards.value)) fields.up.value = "";
    fields[followsTheDeal ? "cards" : fields.place.value].value = "";
  },
  shuffle() {
    clearTheTable();
    fields.seen.value = "";
    fields.gone.value = "seen";
  },
  next() {
    if (isTotal("cards")) return toast("A total does not say which cards went. Tap the hand’s own cards first.");
    if (!isExample && !isSetByCounts()) {
      // A split hand is priced with the other pair cards gone, whether or not they were listed.
      const [pair] = cardsIn("cards");
      const listed = cardsIn("seen").filter((card) => pair && keyOf(card) === keyOf(pair)).length;
      const unlisted = Array(Math.max(fields.split_hands.value - 1 - listed, 0)).fill(pair);
      append("seen", [...unlisted, fields.cards.value.trim(), fields.up.value.trim()]);
    }
    clearTheTable();
  },
};

function undo() {
  const name = fields.place.value;
  if (earlier.length) return restore(earlier.pop());
  fields[name].value = cardsIn(name).slice(0, -1).join(",");
  isExample = false;
}

function edit(key) {
  const before = now();
  const { rank, remove: removed, edit: name } = key.dataset;
  if (rank) add(rank);
  else if (name) EDITS[name]();
  else remove(key.closest("[data-place]").dataset.place, removed, [...key.parentElement.children].indexOf(key));
  if (isSame(before, now())) return;
  earlier.push(before);
  isExample = false;
}

form.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-rank], [data-remove], [data-edit]");
  const place = target.closest("[data-place]");
  if (key?.dataset.edit === "undo") undo();
  else if (key) edit(key);
  else if (place) [fields.place.value, followsTheDeal] = [place.dataset.place, false];
  else return;
  if (key?.dataset.remove) place.querySelector("input").focus({ preventScroll: true });
  keep();
  if (key) form.dispatchEvent(new Event("tapped"));
});

// Captured, so that choosing a place asks nothing of the server. A spell of typing is one step to undo.
let beforeTyping;

form.addEventListener("focusin", () => (beforeTyping = now()));
form.addEventListener("input", (event) => {
  const { target } = event;
  if (target.name === "place") return event.stopImmediatePropagation();
  // Editing a count says that they are the shoe, and a link's suits no longer fit them.
  if (target.closest("#left")) [fields.gone.value, fields.suits.value] = ["shoe", ""];
  if (beforeTyping && !isSame(beforeTyping, now())) {
    earlier.push(beforeTyping);
    beforeTyping = null;
    isExample = false;
  }
  keep();
}, true);

keep();

// "My own set" means another set under another profile, so the address names the indices themselves.
if (new URLSearchParams(location.search).get("indices") === "profile") {
  history.replaceState(history.state, "", document.getElementById("result").dataset.link);
}
