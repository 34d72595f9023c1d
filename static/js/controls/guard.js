// A second click or tap, or a key held down, must not answer the question that the first one brought.

const DOUBLE_CLICK_MS = 350;

let askedAt = performance.now(); // a new page is a new question too
let isTouch = false;

// Call this as a new question appears.
export function guardNewQuestion() {
  askedAt = performance.now();
}

// Safari reports a tap's click as a mouse's.
document.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));

// Browsers do not all count taps, so any tap may be a second one.
document.addEventListener("click", (event) => {
  const isRepeat = event.detail > (isTouch ? 0 : 1); // a key's click counts 0
  if (!isRepeat || event.timeStamp - askedAt > DOUBLE_CLICK_MS) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
