// The table's focus, timing and small controls. The server deals, prices and grades.

const DOUBLE_CLICK_MS = 350;

const game = document.getElementById("game");
const dialog = document.getElementById("options");
const byId = (id) => document.getElementById(id);
let askedAt = performance.now();
let clickedAt = -Infinity;
let focusedId;
let entered; // the bet or count field, as it was before the last swap
let isTabbing = false; // if so, the focus stays where it was put
let turn = byId("table").dataset.turn;

// Thinking time starts once the last card has landed.
function startClock() {
  const ends = byId("table").getAnimations({ subtree: true }).map((a) => a.effect.getTiming().delay);
  askedAt = performance.now() + Math.max(0, ...ends);
}

// Space must deal, and not press whichever control was last clicked.
function focusMoves() {
  if (dialog.open || byId("moves").contains(document.activeElement)) return;
  const typed = matchMedia("(hover: hover)").matches && byId("count");
  (typed || byId("moves")).focus({ preventScroll: true });
}

game.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id !== "moves") return;
  detail.parameters.seconds = (Math.max(0, performance.now() - askedAt) / 1000).toFixed(2);
});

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

// The second click of a double click would land on the next turn's button.
game.addEventListener("click", (event) => {
  if (!event.target.closest("[name=move]") || !event.detail) return;
  if (event.detail > 1 && event.timeStamp - clickedAt < DOUBLE_CLICK_MS) {
    event.preventDefault();
    event.stopPropagation();
  }
  clickedAt = event.timeStamp;
}, { capture: true });

function markChips() {
  for (const chip of game.querySelectorAll("[data-bet]")) {
    chip.setAttribute("aria-pressed", chip.dataset.bet === byId("bet").value);
  }
}

game.addEventListener("input", ({ target }) => target.id === "bet" && markChips());

game.addEventListener("click", ({ target }) => {
  const { bet, add, negate, closes } = target.closest("button")?.dataset ?? {};
  const count = byId("count");
  const stated = Number(count?.value.replace("−", "-").replace(",", ".")) || 0;
  if (add) count.value = Number((stated + Number(add)).toFixed(3));
  if (negate !== undefined) count.value = count.value ? -stated : "-";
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

focusMoves();
