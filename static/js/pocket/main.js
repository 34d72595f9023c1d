// The offline trainer: opens its pack, shows the screen that the address names, and keeps in step with Upcard.

import "../controls/keys.js";
import "../terms.js";
import { showChart } from "./chart.js";
import { showHome, showSetup } from "./home.js";
import { loadState, pack, piece, saveState, state, unpacked, usePack } from "./pack.js";
import { isOver } from "./runs.js";
import { filled, show } from "./screens.js";
import { announceTrainer, fetchPack, isRefusal, sendAnswers, serverStatus } from "./server.js";
import { showQuestion, showWorking } from "./stage.js";
import { showStatus, status } from "./status.js";
import { isSite, keep, kept } from "./storage.js";
import { showSummary } from "./summary.js";

const AFTER_AN_ANSWER_MS = 2000;
const RETRY_MS = 15_000;

let label; // of the newest pack
let newPack; // which waits until no run is on show
let isNewRelease = false;
let isCatchingUp = false;
let timer;

const isAtHome = () => Boolean(document.getElementById("status"));

function showScreen() {
  const [screen, part] = location.hash.slice(1).split("/");
  const run = screen === "run" && pack.id && state.run;
  document.getElementById("cell").close();
  if (screen === "install") {
    show(filled("install-screen", { cannotInstall: !isSecureContext || location.protocol === "file:" }), "narrow");
  } else if (screen === "chart" && pack.id) showChart();
  else if (screen === "drill" && Object.hasOwn(pack.kinds ?? {}, part)) showSetup(part);
  else if (run && run.attempts[Number(part)]) showWorking(run, Number(part));
  else if (run && !isOver(run)) showQuestion(run);
  else if (run && run.attempts.length) showSummary(run);
  else arriveHome();
  const place = ["chart", "install"].includes(screen) ? screen : "practise";
  for (const link of document.querySelectorAll(".site-nav a")) link.ariaCurrent = link.hash === `#${place}` ? "page" : null;
  showStatus();
}

function arriveHome() {
  if (isNewRelease && !status.isDealing) return location.reload();
  if (newPack) takeNewPack();
  showHome();
  if (!isSite) catchUpIn(AFTER_AN_ANSWER_MS);
}

function takeNewPack() {
  usePack(newPack, label?.owner);
  newPack = null;
  document.getElementById("rules-note").replaceChildren(piece(pack.screens.rules));
}

async function openPack(dealt) {
  newPack = await unpacked(dealt.bytes);
  [label, status.isPackKept] = [dealt.label, dealt.isKept ?? true];
}

async function deal(mayJoin) {
  Object.assign(status, { isDealing: true, trouble: "" });
  showStatus();
  try {
    await openPack(await fetchPack(mayJoin));
    if (!status.isPackKept) status.canStore = false;
  } finally {
    status.isDealing = false;
  }
  if (isAtHome() || !pack.id) showScreen();
}

function catchUpIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(catchUp, milliseconds);
}

// Answers go first, so that the next pack is dealt from them.
async function catchUp({ wantsPack = false } = {}) {
  if (isCatchingUp && (!wantsPack || status.isDealing)) return catchUpIn(AFTER_AN_ANSWER_MS);
  isCatchingUp = true;
  try {
    const mayJoin = wantsPack || !label;
    const found = await serverStatus(label, mayJoin);
    Object.assign(status, { owner: found.owner, trouble: "" });
    if (found.owner) await sendAnswers(found.owner);
    if (found.owner === state.owner) takeEfforts(found.efforts);
    if (mayJoin || (found.isStale && isAtHome())) await deal(mayJoin);
  } catch (error) {
    const outOfReach = wantsPack || !pack.id ? "Upcard is out of reach, so it cannot deal a pack now." : "";
    status.trouble = isRefusal(error) ? error.message : outOfReach;
    catchUpIn(RETRY_MS);
  } finally {
    isCatchingUp = false;
    showStatus();
  }
}

// Practice that was done on the server counts toward today here too.
function takeEfforts(efforts = {}) {
  const later = Object.entries(efforts).filter(([day, effort]) => effort > (state.efforts[day] ?? 0));
  if (!later.length) return;
  Object.assign(state.efforts, Object.fromEntries(later));
  saveState();
  if (isAtHome()) showScreen();
}

function watchWorker() {
  const workers = navigator.serviceWorker;
  status.isCached = location.protocol === "file:";
  if (!workers || status.isCached) return;
  if (isSite) workers.register("worker.js").catch(() => {});
  workers.ready.then(() => {
    status.isCached = true;
    showStatus();
  });
  if (!workers.controller) return;
  workers.addEventListener("controllerchange", () => {
    isNewRelease = status.canStore;
    if (isAtHome()) showScreen();
  });
}

async function start() {
  await loadState();
  status.canStore = await keep("state", state).then(() => true, () => false);
  if (isSite) {
    await openPack({ bytes: Uint8Array.from(atob(document.getElementById("pack").text), (c) => c.charCodeAt(0)) });
  } else {
    await kept("pack").then(openPack).catch(() => {}); // there is none, or it is too old to read
  }
  if (newPack) takeNewPack();
  addEventListener("hashchange", showScreen);
  addEventListener("pocket:answered", () => isSite || catchUpIn(AFTER_AN_ANSWER_MS));
  status.deal = () => catchUp({ wantsPack: true });
  showScreen();
  if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist();
  if (!isSite) {
    announceTrainer();
    addEventListener("online", () => catchUpIn(0));
    document.addEventListener("visibilitychange", () => document.hidden || catchUpIn(0));
    catchUpIn(0);
  }
  watchWorker();
}

// The day may have changed while the phone was in a pocket.
document.addEventListener("visibilitychange", () => !document.hidden && isAtHome() && showScreen());
start();
