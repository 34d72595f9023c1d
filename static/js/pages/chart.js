// A cell's values arrive in a dialog, which a click outside it closes.

const dialog = document.getElementById("cell");

dialog.addEventListener("htmx:afterSwap", () => dialog.open || dialog.showModal());
dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
});
