// The answers that the server does not have yet, and the file that carries them to it.

import { changeAnswers, kept, storeAnswer, storedAnswers } from "./storage.js";

const unkept = new Map(); // those that the browser refused to store, which last as long as this page
const profiles = new Map();

const twoDigits = (number) => String(number).padStart(2, "0");

export function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => twoDigits(byte.toString(16))).join("");
}

// Such as 2031-05-04T23:10:00.000-07:00. The server takes the day from it.
export function localTime(moment = new Date()) {
  const east = -Math.round(moment.getTimezoneOffset());
  const zone = `${east < 0 ? "-" : "+"}${twoDigits(Math.floor(Math.abs(east) / 60))}:${twoDigits(Math.abs(east) % 60)}`;
  return new Date(moment.getTime() + east * 60_000).toISOString().replace("Z", zone);
}

export async function addAnswer(fields, { profile, owner }) {
  const id = newId();
  unkept.set(id, { id, owner, sent: { id, at: localTime(), profile: profile.key, ...fields } });
  profiles.set(profile.key, profile.json);
  for (const answer of [...unkept.values()]) {
    const store = () => storeAnswer(answer, profiles.get(answer.sent.profile));
    if (await store().catch(store).then(() => false, () => true)) return;
    unkept.delete(answer.id);
  }
}

export const hasUnkeptAnswers = () => unkept.size > 0;

// Oldest first. One may have a `refusal` from the server, or be `filed` already.
export async function waitingAnswers() {
  const stored = (await storedAnswers().catch(() => [])).filter(({ id }) => !unkept.has(id));
  return [...stored, ...unkept.values()].sort((a, b) => Date.parse(a.sent.at) - Date.parse(b.sent.at));
}

// Each change is [id, fields], or [id, null] to forget that answer.
export async function settleAnswers(changes) {
  for (const [id, change] of changes) {
    if (!change) unkept.delete(id);
    else if (unkept.has(id)) Object.assign(unkept.get(id), change);
  }
  await changeAnswers(changes).catch(() => {});
}

export async function answerFile(answers) {
  const used = {};
  for (const { sent } of answers) {
    used[sent.profile] ??= profiles.get(sent.profile) ?? (await kept(`profile ${sent.profile}`));
  }
  const content = { format: "upcard-offline-answers", version: 1, profiles: used, answers: answers.map(({ sent }) => sent) };
  const name = `upcard-answers-${localTime().slice(0, 19).replace(/[T:]/g, "-")}.json`;
  return new File([JSON.stringify(content)], name, { type: "application/json" });
}
