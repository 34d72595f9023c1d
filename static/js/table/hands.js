// Brings the round's hands up to date. Drawing a card is costly, so those on the felt are kept.

import { centreOf, slideFrom } from "./motion.js";

const slotsIn = (element) => [...element.querySelectorAll(".slot:not([hidden])")];
const nameOf = (slot) => `${slot.dataset.card} ${slot.firstElementChild.getAttribute("aria-label")}`;

function updateHand(hand, fresh) {
  for (const name of ["class", "style", "aria-current", "data-swept"]) {
    const value = fresh.getAttribute(name);
    if (value === null) hand.removeAttribute(name);
    else if (value !== hand.getAttribute(name)) hand.setAttribute(name, value);
  }
  const [caption, freshCaption] = [hand.lastElementChild, fresh.lastElementChild];
  if (!caption.isEqualNode(freshCaption)) caption.replaceWith(freshCaption);
  const slots = slotsIn(hand);
  slotsIn(fresh).forEach((slot, at) => {
    if (!slots[at]) hand.firstElementChild.append(slot);
    else if (nameOf(slots[at]) !== nameOf(slot)) slots[at].replaceWith(slot);
  });
}

// If hands have moved, as after a split, gives where each card was.
export function updateHands(cards, fresh) {
  const [hands, freshHands] = [cards, fresh].map((each) => [...each.querySelectorAll(".played")]);
  const placeOf = (hand) => ["--wx", "--nx"].map((name) => hand.style.getPropertyValue(name)).join();
  if (hands.map(placeOf).join() === freshHands.map(placeOf).join()) {
    return hands.forEach((hand, at) => updateHand(hand, freshHands[at]));
  }
  const places = new Map(slotsIn(cards).map((slot) => [slot.dataset.card, centreOf(slot)]));
  cards.replaceWith(fresh);
  return places;
}

export function follow(places) {
  const slots = slotsIn(document.getElementById("cards"));
  const moves = slots.map((slot) => [slot, places.get(slot.dataset.card), centreOf(slot)]);
  for (const [slot, was, now] of moves) {
    if (was && Math.hypot(was[0] - now[0], was[1] - now[1]) > 1) slideFrom(was, slot.firstElementChild);
  }
}
