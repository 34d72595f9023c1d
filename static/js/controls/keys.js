// aria-keyshortcuts="H" or "Space Enter" on a button makes those keys press it.

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !key) return;
  if (target.closest("input:not([type=radio], [type=checkbox]), select, textarea")) return;
  const name = key === " " ? "Space" : key;
  const activates = name === "Space" || name === "Enter";
  if (activates && target.closest("a, button, input, summary")) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const buttons = scope.querySelectorAll(`[aria-keyshortcuts~="${CSS.escape(name)}" i]`);
  const button = [...buttons].find((each) => each.getClientRects().length);
  if (!button) return;
  event.preventDefault();
  button.click();
});
