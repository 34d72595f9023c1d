// Plays out the cards of one answer, in the order that the server numbered them.
//
// .slot[data-dealt]    leaves the shoe at that step
// .slot[data-turned]   is turned over at that step
// .played[data-swept]  is taken away after that step, once there has been time to read it

import { follow, updateHands } from "./hands.js";
import { SLIDE_MS, SWEEP_MS, TURN_MS, centreOf, mayMove, slideFrom, sweepTo, turnOver } from "./motion.js";
import { sounds } from "./sounds.js";

const BRISK_MS = 120; // for each card, when they are dealt "at once"
const BRISK_DEAL_MS = 1000; // and for all of them
const HURRIED_MS = 40;
const READING_MS = 1500; // before a hand is swept
const READING_CARD_MS = 300; // and more for each card that came faster than this

const byId = (id) => document.getElementById(id);
const all = (selector, within = byId("cards")) => [...within.querySelectorAll(selector)];
const keyOf = (hand) => hand.querySelector(".slot").dataset.card;
const sweepTimers = new Map(); // by hand, for this round
const swept = new Map(); // and the class that each was given when its time came

// A hand fans out as its cards come, or its width would tell how many are coming.
function fan(hand) {
  const slots = all(".slot:not([hidden])", hand);
  const most = (name) => Math.max(0, ...slots.map((slot) => slot.style.getPropertyValue(name)));
  hand.style.setProperty("--cols", Math.max(most("--col") + 1, 2));
  hand.style.setProperty("--rows", most("--row") + 1);
}

function cuesOf(slot) {
  const { dealt, turned } = slot.dataset;
  const hand = slot.closest(".played");
  const face = slot.firstElementChild;
  const back = turned && byId("card-back-template").content.firstElementChild.cloneNode(true);
  if (back) slot.append(back);
  back?.setAttribute("aria-hidden", true);
  slot.hidden = Boolean(dealt);
  for (const name of ["dealt", "turned"]) delete slot.dataset[name];

  function deal(shoe) {
    slot.hidden = false;
    fan(hand);
    if (shoe) for (const card of slot.children) slideFrom(shoe, card, { rotate: "24deg", scale: 0.6 });
  }
  const turn = (shoe) => (shoe ? turnOver(back, face) : back.remove());
  return [
    dealt && { hand, step: Number(dealt), play: deal, sound: sounds.slide, lastsMs: SLIDE_MS },
    turned && { hand, step: Number(turned), play: turn, sound: sounds.turn, lastsMs: TURN_MS },
  ].filter(Boolean);
}

function sweep(key) {
  const hand = all("[data-swept]").find((each) => keyOf(each) === key);
  if (!hand) return;
  swept.set(key, mayMove() ? "gone" : "done");
  hand.classList.add(swept.get(key));
  if (!mayMove()) return;
  sweepTo(centreOf(byId("discards")), hand.firstElementChild, 0.5);
  sounds.sweep();
}

// The last round's cards stay where they are until they reach the tray. Gives whether any do.
function collect(old, fresh) {
  const isSeen = mayMove() && old.childElementCount > 0;
  if (isSeen) sweepTo(centreOf(byId("discards")), old, 0.1).onfinish = () => old.remove();
  for (const timer of sweepTimers.values()) clearTimeout(timer);
  sweepTimers.clear();
  swept.clear();
  old.after(fresh);
  if (!isSeen) return old.remove();
  Object.assign(old, { id: "", ariaHidden: true });
  sounds.sweep();
  return true;
}

export class Dealing {
  #cues;
  #timer;
  #firstCardMs;
  #paceMs;
  #readingMs;
  #whenLanded;

  // Lays `cards` on the felt, with those still to come hidden.
  constructor(cards, { isNewRound, secondsPerCard }) {
    const isCollecting = isNewRound && collect(byId("cards"), cards);
    const places = !isNewRound && updateHands(byId("cards"), cards);
    this.#cues = all("[data-dealt], [data-turned]").flatMap(cuesOf).sort((a, b) => a.step - b.step);
    const briskMs = mayMove() ? Math.min(BRISK_MS, BRISK_DEAL_MS / this.#cues.length) : 0;
    this.#paceMs = secondsPerCard * 1000 || briskMs;
    this.#readingMs = READING_MS + Math.max(READING_CARD_MS - this.#paceMs, 0) * this.#cues.length;
    for (const hand of new Set(this.#cues.map((cue) => cue.hand))) {
      hand.classList.add("awaited");
      fan(hand);
    }
    for (const hand of all("[data-swept]")) if (swept.has(keyOf(hand))) hand.classList.add(swept.get(keyOf(hand)));
    this.#firstCardMs = isCollecting ? SWEEP_MS / 2 : 0;
    if (places && mayMove()) follow(places);
  }

  start(whenLanded) {
    this.#whenLanded = whenLanded;
    if (!this.#cues.length || !this.#paceMs) {
      this.#cues[0]?.sound();
      this.finish();
    } else if (this.#firstCardMs) {
      this.#timer = setTimeout(() => this.#next(), this.#firstCardMs);
    } else {
      this.#next();
    }
  }

  hurry() {
    this.#paceMs = Math.min(this.#paceMs, HURRIED_MS);
  }

  // Puts down at once whatever is still to come.
  finish() {
    clearTimeout(this.#timer);
    for (const cue of this.#cues.splice(0)) cue.play();
    for (const hand of all(".awaited")) hand.classList.remove("awaited");
    this.#sweepUpTo(Infinity);
    this.#whenLanded();
  }

  #next() {
    const cue = this.#cues.shift();
    const lastsMs = mayMove() ? cue.lastsMs : 0;
    cue.play(lastsMs && centreOf(byId("shoe").firstElementChild));
    cue.sound();
    if (!this.#cues.some(({ hand }) => hand === cue.hand)) setTimeout(() => cue.hand.classList.remove("awaited"), lastsMs);
    this.#sweepUpTo(cue.step);
    // The dealer's turned card is given time to be read before the next is drawn.
    const isReveal = cue.sound === sounds.turn && cue.hand.closest(".dealer") && this.#paceMs > HURRIED_MS;
    const waitMs = this.#paceMs + (isReveal ? lastsMs : 0);
    this.#timer = this.#cues.length ? setTimeout(() => this.#next(), waitMs) : setTimeout(() => this.finish(), lastsMs);
  }

  #sweepUpTo(step) {
    for (const hand of all("[data-swept]")) {
      const key = keyOf(hand);
      if (Number(hand.dataset.swept) > step || sweepTimers.has(key)) continue;
      sweepTimers.set(key, setTimeout(sweep, this.#readingMs, key));
    }
  }
}
