// How cards and chips move. Only transforms and opacity change, so the compositor does the work.

export const SLIDE_MS = 260;
export const TURN_MS = 300;
export const SWEEP_MS = 340;
const GLIDE = "cubic-bezier(0.2, 0.7, 0.3, 1)";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
export const mayMove = () => !stillness.matches && !document.hidden;

export function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

const offset = ([x, y], [fromX, fromY]) => `${x - fromX}px ${y - fromY}px`;

// Brings an element to where it lies from a point on the screen. `pose` is how it looked there.
export function slideFrom(point, element, pose = {}) {
  const start = { ...pose, translate: offset(point, centreOf(element)), offset: 0 };
  element.animate([start], { duration: SLIDE_MS, easing: GLIDE });
}

export function turnOver(back, face) {
  const [flat, onEdge] = [{ scale: "1 1" }, { scale: "0 1.08" }];
  back.animate([flat, onEdge], { duration: TURN_MS / 2, easing: "ease-in" }).onfinish = () => back.remove();
  face.animate([onEdge, onEdge, flat], { duration: TURN_MS });
}

export function sweepTo(point, element, scale) {
  const frames = [{ opacity: 1 }, { opacity: 1, offset: 0.7 }, { opacity: 0, translate: offset(point, centreOf(element)), scale }];
  return element.animate(frames, { duration: SWEEP_MS, easing: "ease-in-out" });
}
