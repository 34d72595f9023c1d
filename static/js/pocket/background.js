// On Upcard's ordinary pages: sends the offline trainer's answers, and keeps its pack fresh.

import { toast } from "../upcard.js";
import { waitingAnswers } from "./outbox.js";
import { announceTrainer, fetchPack, sendAnswers, serverStatus } from "./server.js";
import { keep, kept } from "./storage.js";

const BETWEEN_PACKS_MS = 10 * 60_000;

async function catchUp() {
  const label = await kept("label");
  // Dealing keeps the server busy for some seconds, so it waits until play, or a change of settings, is over.
  const isBusy = document.querySelector(".table-page, .stage") || location.pathname.startsWith("/settings");
  const mayDeal = navigator.serviceWorker && !(label && isBusy);
  if (!mayDeal && !(await waitingAnswers()).length) return;
  const { owner, isStale } = await serverStatus(label);
  if (await sendAnswers(owner)) toast("Your offline answers are in your record now.");
  if (!mayDeal || !isStale) return;
  if (Date.now() - ((await kept("asked at")) ?? 0) < BETWEEN_PACKS_MS) return;
  await keep("asked at", Date.now());
  await fetchPack(false);
}

const tryToCatchUp = () => catchUp().catch(() => {});

announceTrainer();
addEventListener("online", tryToCatchUp);
document.body.addEventListener("upcard:online", tryToCatchUp);
tryToCatchUp();
