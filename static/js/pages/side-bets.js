// The pad types into the field of cards seen, as a keyboard would. The server reads it.

const seen = document.getElementById("seen");
const pad = document.getElementById("suited-pad");
let cleared = ""; // so that a slip of the thumb onto Clear can be taken back

pad.addEventListener("click", ({ target }) => {
  const { face, edit } = target.dataset;
  if (face) seen.value = `${seen.value} ${face}${seen.form.elements.suit.value}`.trim();
  else if (edit === "clear") [cleared, seen.value] = [seen.value || cleared, ""];
  else if (edit === "undo") [seen.value, cleared] = [seen.value ? seen.value.replace(/\s*\S*\s*$/, "") : cleared, ""];
  else return;
  seen.scrollLeft = seen.scrollWidth;
  seen.dispatchEvent(new Event("input", { bubbles: true }));
});
