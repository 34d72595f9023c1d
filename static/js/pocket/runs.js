// Takes a run's questions from the pack, with recent misses among them, and keeps its score.

import { isRight } from "./marking.js";
import { addAnswer, localTime, newId } from "./outbox.js";
import { nameOf, pack, saveState, state } from "./pack.js";

const MISSES_IN_A_DRILL = 0.4;
const MISSES_IN_A_ROUND = 0.3;

export const kindOf = (question) => pack.kinds[question.asked.kind];
export const parOf = (question) => kindOf(question).par[question.asked.level - 1];
export const questionAt = (run, place) => pack.questions[run.asks[place].number];
export const wasRight = (attempt) => attempt.marks.every(isRight);
export const isFinished = (run) => run.attempts.length === run.asks.length;
export const isOver = (run) => run.isEnded || isFinished(run);
export const dayOf = (moment) => localTime(moment).slice(0, 10);
export const levelPassed = (code) => Math.max(pack.kinds[code].passed, state.passed[code] ?? 0);

const missedNumbers = () => [...new Set(state.missed.map(({ number }) => number))];

function begin(fields) {
  state.run = { id: newId(), attempts: [], ...fields };
  saveState();
}

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

// Each goes in the first half.
function withMisses(asks, misses) {
  for (const number of misses) asks.splice(Math.floor((Math.random() * asks.length) / 2), 0, { number, reason: "again" });
  return asks;
}

export function beginDrill(plan) {
  const kind = pack.kinds[plan.kind];
  const name = [plan.kind, plan.level, plan.item, plan.strict ? "strict" : ""].join("/");
  const { questions: pool, refusal } = pack.pools[name] ?? pack.pools[`${plan.kind}/${plan.level}//`];
  if (refusal) throw new Error(refusal);
  const size = kind.isAWholeTable ? pool.length : (plan.length ?? kind.questions);
  const fits = (number) => {
    const { asked } = pack.questions[number];
    return plan.item || plan.strict ? pool.includes(number) : asked.kind === plan.kind && asked.level <= plan.level;
  };
  const most = kind.isAWholeTable ? 0 : Math.ceil(size * MISSES_IN_A_DRILL);
  const misses = missedNumbers().filter(fits).slice(0, most);
  const first = state.places[name] ?? 0;
  let numbers = Array.from({ length: size - misses.length }, (_, step) => pool[(first + step) % pool.length]);
  state.places[name] = first + numbers.length;
  // Counted cards carry on through a shoe. Other questions must not come round in the same order.
  if (state.places[name] > pool.length && !kind.paces.length) numbers = shuffled(numbers);
  [state.plans[plan.kind], state.lastKinds[kind.drill]] = [plan, plan.kind];
  const asks = withMisses(numbers.map((number) => ({ number })), misses);
  begin({ title: kind.name, origin: "drill", plan, isTimed: plan.timed, asks });
}

// How far today's practice has got, in the seconds that the coach counts each answer for.
export function today() {
  const { roundSeconds, roundsOn, usualRounds } = pack.practice;
  const effort = state.efforts[dayOf()] ?? 0;
  return { rounds: roundsOn[dayOf()] ?? usualRounds, done: effort / roundSeconds, toGo: roundSeconds - (effort % roundSeconds) };
}

// The questions that would finish the round in hand.
export function nextRound() {
  const { queue } = pack.practice;
  const [misses, asks] = [[], []];
  let { toGo } = today();
  const enough = toGo * (1 - MISSES_IN_A_ROUND);
  for (const number of missedNumbers()) {
    if (toGo <= enough || kindOf(pack.questions[number]).alwaysShowsWorking) continue;
    misses.push(number);
    toGo -= pack.questions[number].effort;
  }
  for (let place = state.places.practice ?? 0; toGo > 0; place += 1) {
    const [number, reason] = queue[place % queue.length];
    asks.push({ number, reason: place < queue.length ? reason : "extra", place });
    toGo -= pack.questions[number].effort;
  }
  return withMisses(asks, misses);
}

export function beginPractice() {
  begin({ title: "Today’s practice", origin: "practice", asks: nextRound() });
}

export function beginRetry({ asks, attempts, isTimed, plan, pace = plan?.pace }) {
  const missed = asks.filter((_, place) => attempts[place] && !wasRight(attempts[place]));
  begin({ title: "Another try", origin: "retry", isTimed, pace, asks: missed.map(({ number }) => ({ number })) });
}

export const paceOf = (run) => run.pace ?? run.plan?.pace;

export async function addAttempt(run, attempt) {
  const { number, place } = run.asks[run.attempts.length];
  const { asked, effort } = pack.questions[number];
  const question = asked.pace && paceOf(run) ? { ...asked, pace: paceOf(run) } : asked;
  await addAnswer({ origin: run.origin, question, reply: attempt.reply, seconds: attempt.seconds }, pack);
  run.attempts.push(attempt);
  if (run.origin !== "retry") state.missed = state.missed.filter((miss) => miss.number !== number);
  if (run.origin !== "retry" && !wasRight(attempt)) state.missed.unshift({ number, name: nameOf(pack.questions[number]) });
  if (run.origin === "practice") state.efforts[dayOf()] = (state.efforts[dayOf()] ?? 0) + effort;
  if (place !== undefined) state.places.practice = place + 1;
  if (run.plan && score(run).hasPassed) state.passed[run.plan.kind] = Math.max(levelPassed(run.plan.kind), run.plan.level);
  saveState();
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function score(run) {
  const marks = run.attempts.flatMap((attempt) => attempt.marks).map(isRight);
  const times = run.attempts.map((attempt) => attempt.seconds);
  const right = marks.filter(Boolean).length;
  const par = median(run.asks.map((_, place) => parOf(questionAt(run, place))));
  const isAccurate = isFinished(run) && right / marks.length >= pack.limits.passMark;
  const isGood = isAccurate && median(times.map((seconds) => seconds ?? Infinity)) <= par;
  let streak = 0;
  return {
    right,
    asked: marks.length,
    par,
    seconds: median(times.filter((seconds) => seconds !== null)),
    bestStreak: Math.max(0, ...marks.map((mark) => (streak = mark ? streak + 1 : 0))),
    isAccurate,
    isGood,
    hasPassed: isGood && Boolean(run.plan) && !isEased(run.plan),
  };
}

export function isEased({ kind: code, level, item, length, pace }) {
  const kind = pack.kinds[code];
  return Boolean(item || (length && length < kind.questions) || pace > kind.paces[level - 1]);
}
