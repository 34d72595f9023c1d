// Shows the cards of a counting question, at a set pace or as they are turned, and replays them.

import { clock } from "../controls/clock.js";
import { guardNewQuestion } from "../controls/guard.js";

export function flashCards(form, signal) {
  const beatMs = 1000 * Number(form.querySelector("[data-flash]").dataset.pace ?? 0);
  const frames = [...form.querySelectorAll(".frame")];
  const beats = frames.flatMap((frame) =>
    Array.from({ length: beatMs ? Number(frame.dataset.beats) : 1 }, (_, beat) => ({ frame, beat })));
  let [phase, position, animation] = ["ready", 0];

  function enter(next) {
    phase = next;
    cancelAnimationFrame(animation);
    for (const part of form.querySelectorAll("[data-phase]")) part.hidden = part.dataset.phase !== phase;
    form.querySelector(`button[data-phase=${phase}], [data-phase=${phase}] input`).focus({ preventScroll: true });
    clock.run(phase === "asking" || (phase === "dealing" && !beatMs));
  }

  function show() {
    const now = beats[Math.floor(position)];
    if (!now) return finish();
    for (const frame of frames) frame.hidden = frame !== now.frame;
    for (const card of now.frame.querySelectorAll("[data-beat]")) {
      card.classList.toggle("shown", Number(card.dataset.beat) <= now.beat);
    }
  }

  function finish() {
    enter("asking");
    if (!beatMs) guardNewQuestion(); // a racing thumb taps once or twice more after the last card
  }

  // Each beat is timed from the start, so errors do not add up. A stall delays cards; it skips none.
  function deal(before) {
    animation = requestAnimationFrame((now) => {
      position += Math.min(Math.max(now - before, 0) / beatMs, 1);
      show();
      if (phase === "dealing") deal(now);
    });
  }

  function pause() {
    if (phase !== "dealing") return;
    if (beatMs) clock.isFair = false;
    enter("paused");
  }

  form.addEventListener("click", ({ target }) => {
    if (target.closest("[data-go]")) {
      enter("dealing");
      show();
      if (!beatMs) return;
      clock.hasDealt = true;
      deal(performance.now());
    } else if (target.closest("[data-pause]")) {
      pause();
    } else if (!beatMs && phase === "dealing" && target.closest("[data-turn], [data-flash]")) {
      position += 1;
      show();
    }
  });
  document.addEventListener("visibilitychange", () => document.hidden && pause(), { signal });
  signal.addEventListener("abort", () => cancelAnimationFrame(animation));
  enter("ready");
}

export function replayCards(replay) {
  const list = replay.querySelector(".counted");
  const viewer = replay.querySelector(".replayed");
  const steps = [...list.querySelectorAll("li:not(.start)")];
  const [back, forward, all] = replay.querySelectorAll("[data-step]");
  const invitation = forward.textContent;
  let place = -1;

  replay.addEventListener("click", ({ target }) => {
    const step = target.dataset.step;
    if (!step) return;
    place = step === "all" ? -1 : place + Number(step);
    if (place === steps.length) place = -1;
    const current = steps[place];
    viewer.hidden = back.hidden = all.hidden = !current;
    list.hidden = Boolean(current);
    forward.textContent = current ? "Next card →" : invitation;
    if (!current) return forward.focus();
    viewer.querySelector("[data-card]").replaceChildren(current.querySelector(".card").cloneNode(true));
    viewer.querySelector("[data-place]").textContent = `Card ${place + 1} of ${steps.length}`;
    for (const figure of ["[data-tag]", "[data-count]"]) {
      viewer.querySelector(figure).textContent = current.querySelector(figure).textContent;
    }
  });
}
