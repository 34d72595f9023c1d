// Talking to Upcard: sending the answers that are waiting, and fetching a pack.

import { answerFile, settleAnswers, waitingAnswers } from "./outbox.js";
import { keep } from "./storage.js";

const BATCH = 100;
const SHORT_WAIT_MS = 15_000;
const LONG_WAIT_MS = 300_000;

// Upcard answered, and said no. Any other error means that it is out of reach.
export function isRefusal(error) {
  return error.cause === "refused";
}

// A public server makes a new player for a browser that it does not know, unless htmx's header is sent.
async function ask(address, { mayJoin = false, ...options } = {}) {
  const response = await fetch(address, {
    cache: "no-store",
    headers: mayJoin ? {} : { "HX-Request": "true" },
    signal: AbortSignal.timeout(options.method ? LONG_WAIT_MS : SHORT_WAIT_MS),
    ...options,
  });
  if (!response.headers.has("X-Upcard")) throw new Error("Something else answered.");
  if (!response.ok) throw new Error(await response.text(), { cause: "refused" });
  return response;
}

// Whose record the server has open, its practice by day, and whether this pack should be replaced.
export async function serverStatus(label, mayJoin = false) {
  const query = new URLSearchParams({ stamp: label?.stamp ?? "", answers: label?.answers ?? 0 });
  const status = await (await ask(`/pocket/status?${query}`, { mayJoin })).json();
  return { ...status, isStale: status.isStale || status.owner !== label?.owner };
}

// An answer is forgotten only once the server has named it as stored.
export async function sendAnswers(owner) {
  const answers = (await waitingAnswers()).filter((answer) => answer.owner === owner && !answer.refusal);
  let isAllStored = answers.length > 0;
  for (let first = 0; first < answers.length; first += BATCH) {
    const body = new FormData();
    body.set("owner", owner);
    body.set("file", await answerFile(answers.slice(first, first + BATCH)));
    const { stored, refused } = await (await ask("/pocket/answers", { method: "POST", body })).json();
    const refusals = Object.entries(refused).map(([id, refusal]) => [id, { refusal }]);
    await settleAnswers([...stored.map((id) => [id, null]), ...refusals]);
    isAllStored &&= !refusals.length;
  }
  return isAllStored;
}

// Its `label` is also kept alone, so that other pages need not load the whole pack.
export async function fetchPack(mayJoin) {
  const response = await ask("/pocket/pack", { method: "POST", mayJoin });
  const [owner, stamp, answers] = ["Owner", "Stamp", "Answers"].map((name) => response.headers.get(`X-Pack-${name}`));
  const dealt = { label: { owner, stamp, answers }, bytes: await response.arrayBuffer() };
  const isKept = await keep("pack", dealt).then(() => keep("label", dealt.label)).then(() => true, () => false);
  return { ...dealt, isKept };
}

// The note tells Upcard's other pages to load background.js, and the cookie gives the player's day.
export function announceTrainer() {
  try {
    localStorage.setItem("upcard pocket", "yes");
  } catch {}
  document.cookie = `upcard_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; samesite=lax`;
  navigator.serviceWorker?.register("/pocket/worker.js", { scope: "/" }).catch(() => {});
}
