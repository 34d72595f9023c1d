// The dealer's countdown to the next deal. The server says whether there is one, and how long.
// It runs only while the player could be betting, and starts again in full after anything else.

const TICK_MS = 100;

const game = document.getElementById("game");
const byId = (id) => document.getElementById(id);
let isPaused = false; // by the player, until they resume
let isAway = true; // the page is new, or was hidden: the dealer waits for the player's next move
let turn;
let elapsedMs = 0;
let lastTick = performance.now();
let isSent = false;
let hasBet = false; // the player has touched this round's bet

const isBlocked = () =>
  document.hidden ||
  byId("offline").textContent ||
  document.querySelector("dialog[open], :popover-open, #table.dealing, #game .htmx-request");

// A bet that was chosen before a challenge is still on show after it, and so is the one to deal.
const isChanged = () =>
  hasBet || byId("bet").value !== byId("bet").defaultValue || game.querySelector("#moves :checked:not([checked])");

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function restart() {
  [elapsedMs, isSent] = [0, false];
}

function tick() {
  const pill = byId("next-deal");
  const now = performance.now();
  const passedMs = Math.min(now - lastTick, 2 * TICK_MS); // a frozen page gives no time to bet
  lastTick = now;
  if (!pill || !byId("bet")) return;
  if (pill.dataset.turn !== turn) {
    [turn, hasBet] = [pill.dataset.turn, false];
    restart();
  }
  const isHeld = isPaused || isAway;
  elapsedMs = isHeld || isBlocked() ? 0 : elapsedMs + passedMs;
  const left = Math.max(pill.dataset.seconds - elapsedMs / 1000, 0);
  const due = byId("watching" in pill.dataset && !isChanged() ? "sit-out" : "deal");
  for (const button of [byId("deal"), byId("sit-out")]) button?.classList.toggle("is-due", button === due && !isHeld);
  due.style.setProperty("--time-left", left / pill.dataset.seconds);
  write(byId("next-deal-time"), isHeld ? "Paused" : `${Math.ceil(left)} s`);
  byId("hold-deal").setAttribute("aria-pressed", isHeld);
  if (left || isSent) return;
  isSent = true; // if it is refused, the dealer waits for another bet
  byId("dealer-deals").value = isChanged() ? "dealer deals:changed" : "dealer deals";
  byId("dealer-deals").click();
}

// A dealer waits for a player who is reaching for their chips.
function notice({ target }) {
  if (target.id === "dealer-deals") return;
  if (target.closest("#hold-deal")) {
    [isPaused, isAway] = [!(isPaused || isAway), false];
    byId("moves").focus({ preventScroll: true }); // so that Space still deals
  } else if (target.closest("#moves :is(button, input, label):not([name=move])")) {
    hasBet = true;
  }
  restart();
  tick();
}

game.addEventListener("click", notice, { capture: true });
game.addEventListener("input", notice);
game.addEventListener("submit", ({ target }) => (isAway &&= target.id !== "moves"), { capture: true });
game.addEventListener("upcard:dealt", tick);
document.addEventListener("visibilitychange", () => (isAway = true));
setInterval(tick, TICK_MS);
