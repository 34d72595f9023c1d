// The keypad types into its field. The server reads the number.

const keypadOf = (target) => target.closest("[data-keypad]");

function typed(text, key, maxLength) {
  if (key === "⌫") return text.slice(0, -1);
  if (key === "−") return /^[-−]/.test(text) ? text.slice(1) : key + text.replace("+", "");
  return text.length < maxLength ? text + key : text;
}

// Keeps the caret in the field, so that keys and taps can be mixed.
document.addEventListener("mousedown", (event) => {
  if (keypadOf(event.target) && event.target.closest("button")) event.preventDefault();
});

// Space turns a deck's cards, and a press or two too many must not fill the field.
document.addEventListener("beforeinput", (event) => {
  if (keypadOf(event.target) && event.data === " " && !event.target.value) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const field = target.dataset.key && keypadOf(target)?.querySelector("input");
  if (field) field.value = typed(field.value, target.dataset.key, field.maxLength);
});
