// Says how many answers are waiting and whether the trainer is ready, and saves answers as a file.

import { answerFile, hasUnkeptAnswers, settleAnswers, waitingAnswers } from "./outbox.js";
import { pack } from "./pack.js";
import { element, filled, plural } from "./screens.js";
import { isSite } from "./storage.js";

// `owner` is whose record the server last had open, and `trouble` is why it was last no help.
export const status = { isDealing: false, isPackKept: false, isCached: false, canStore: true, trouble: "", deal: null };

let shown;

// A page cannot know that a download arrived, so the answers stay until the player says so.
async function save() {
  const answers = await waitingAnswers();
  const file = await answerFile(answers);
  element("a", { href: URL.createObjectURL(file), download: file.name }).click();
  await settleAnswers(answers.map(({ id }) => [id, { isFiled: true }]));
  showStatus();
}

// Only those that cannot go by themselves are ever forgotten unsent.
const isStuck = ({ owner, refusal }) => isSite || refusal || (status.owner !== undefined && owner !== status.owner);
const canForget = (answer) => answer.isFiled && isStuck(answer);

async function forget() {
  await settleAnswers((await waitingAnswers()).filter(canForget).map(({ id }) => [id, null]));
  showStatus();
}

export async function showStatus() {
  const answers = await waitingAnswers();
  const waiting = answers.filter((answer) => !(isSite && answer.isFiled)).length;
  const [filed, refused] = [answers.filter(canForget).length, answers.filter((answer) => answer.refusal)];
  const strangers = answers.filter((answer) => isStuck(answer) && !answer.refusal).length;
  const isRefused = hasUnkeptAnswers() || !status.canStore;
  const are = (number) => `${plural(number, "answer")} ${number === 1 ? "is" : "are"}`;
  const badge = document.getElementById("waiting");
  badge.textContent = hasUnkeptAnswers() ? "Not saved" : `${waiting.toLocaleString("en")} waiting`;
  badge.className = `badge ${hasUnkeptAnswers() ? "bad" : "info"}`;
  badge.hidden = !waiting;
  const values = {
    headline: waiting ? `${are(waiting)} waiting` : pack.id ? "No answers are waiting" : "Getting your pack",
    isRefused,
    isWaiting: waiting > strangers + refused.length,
    filed: filed && are(filed),
    strangers: strangers && are(strangers),
    unreadable: refused.length && `${plural(refused.length, "answer")}. ${refused[0].refusal}`,
    isDealing: status.isDealing,
    trouble: status.trouble,
    isReady: pack.id && status.isPackKept && status.isCached && !isRefused,
    questions: pack.id && `${plural(pack.questions.length, "question")} and the chart`,
    needsHttps: !isSecureContext,
    canSave: answers.length,
    canDeal: !status.isDealing,
  };
  // Drawn again only when it changes, so that no button is replaced under a finger.
  const card = document.getElementById("status");
  if (!card || (card.hasChildNodes() && shown === JSON.stringify(values))) return;
  const hadFocus = card.contains(document.activeElement);
  shown = JSON.stringify(values);
  card.replaceChildren(filled("status-card", values, { save, forget, deal: status.deal }));
  if (hadFocus) Object.assign(card, { tabIndex: -1 }).focus();
}
