// Fills in a blank chart: each key or tap writes the current cell and moves to the next.

import { draft, keepDraft } from "../controls/drafts.js";

export function fillChart(form) {
  const cells = [...form.querySelectorAll("td[data-code]")];
  const reply = form.elements.reply;
  const name = `blank chart ${form.dataset.question}`;
  let [place, lastCode] = [0, ""];

  function write(cell, code) {
    cell.dataset.code = cell.querySelector("b").textContent = code;
  }

  function save() {
    const codes = cells.map((cell) => cell.dataset.code);
    const blanks = codes.filter((code) => !code).length;
    keepDraft(name, (reply.value = codes.join(",")));
    form.querySelector("[data-blanks]").textContent = blanks ? `(${blanks} blank)` : "";
  }

  // Past the last cell, the next thing to do is to check.
  function moveTo(next) {
    place = Math.max(next, 0);
    mark();
    (cells[place]?.firstElementChild ?? form.querySelector("[data-check]")).focus();
  }

  function mark() {
    cells.forEach((cell, index) => cell.classList.toggle("current", index === place));
  }

  function enter(code, until) {
    if (place >= cells.length) return;
    cells.slice(place, until).forEach((cell) => write(cell, code));
    lastCode = code;
    moveTo(until);
  }

  function erase() {
    if (!cells[place]?.dataset.code) moveTo(place - 1);
    write(cells[place], "");
  }

  function choose({ target }) {
    const chosen = cells.indexOf(target.closest("td"));
    if (chosen < 0) return;
    place = chosen;
    mark();
  }

  form.addEventListener("focusin", choose);
  form.addEventListener("click", choose); // Safari gives a tapped button no focus
  form.querySelector(".palette").addEventListener("click", ({ target }) => {
    const { code, fillRow, erase: erases } = target.closest("button")?.dataset ?? {};
    const rowEnd = cells.indexOf(cells[place]?.parentElement.lastElementChild) + 1;
    if (code) enter(code, place + 1);
    else if (fillRow !== undefined && lastCode) enter(lastCode, rowEnd);
    else if (erases !== undefined) erase();
    save();
  });

  draft(name)?.split(",").forEach((code, index) => write(cells[index], code));
  save();
  moveTo(cells.findIndex((cell) => !cell.dataset.code));
}
