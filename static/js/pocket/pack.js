// The pack that is in use, and how far this device has got through it.

import { keep, kept } from "./storage.js";

const LAYOUT = 1; // as in pack.py

export const pack = {};
const freshState = () => ({ efforts: {}, plans: {}, lastKinds: {}, passed: {}, missed: [] });
export const state = freshState();

export const saveState = () => keep("state", state).catch(() => {});

export async function loadState() {
  Object.assign(state, await kept("state").catch(() => null));
}

export async function unpacked(bytes) {
  const content = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  if (content.layout !== LAYOUT) throw new Error("This pack is from another release.");
  return content;
}

// What a question is known by in another pack.
export const nameOf = ({ asked, title }) => `${asked.kind} ${title}`;

// A new pack may have been dealt before the latest misses, so they are looked for in it.
export function usePack(content, owner) {
  Object.assign(pack, content, { owner });
  if (state.packId === pack.id) return;
  if (state.owner !== owner) Object.assign(state, freshState());
  const names = pack.questions.map(nameOf);
  const missed = state.missed.map(({ name }) => ({ name, number: names.indexOf(name) })).filter(({ number }) => number >= 0);
  Object.assign(state, { owner, packId: pack.id, places: {}, missed, run: null });
  for (const plan of pack.plans) {
    state.plans[plan.kind] ??= plan;
    state.lastKinds[pack.kinds[plan.kind].drill] ??= plan.kind;
  }
  saveState();
}

// One piece of the pack's markup. Its links to the server's pages would lead nowhere.
export function piece(number) {
  const template = document.createElement("template");
  template.innerHTML = pack.pieces[number].map((line) => pack.lines[line]).join("\n");
  for (const link of template.content.querySelectorAll('a:is([href^="/settings"], [href^="/chart"])')) link.remove();
  return document.importNode(template.content, true);
}
