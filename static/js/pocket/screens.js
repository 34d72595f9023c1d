// Filling in the page's templates, and putting one on show.

import { guardNewQuestion } from "../controls/guard.js";
import { leaveStage } from "../pages/drill-stage.js";

const main = document.getElementById("main");

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const timeText = (seconds) => `${Number.isFinite(seconds) ? seconds.toFixed(1) : "–"} s`;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A slot takes text, a node or a list of them. `actions` are for the buttons, by their data-do.
export function filled(id, values = {}, actions = {}) {
  const content = document.importNode(document.getElementById(id).content, true);
  const all = (name) => [...content.querySelectorAll(`[data-${name}]`)].map((part) => [part, part.dataset[name]]);
  for (const [part, name] of all("if")) part.toggleAttribute("hidden", !values[name] || values[name].length === 0);
  for (const [part, name] of all("do")) part.addEventListener("click", actions[name]);
  for (const [part, name] of all("slot")) part.replaceChildren(...[values[name] || []].flat());
  return content;
}

export function show(content, width = "") {
  leaveStage();
  guardNewQuestion();
  main.className = `page ${width}`;
  main.replaceChildren(content);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function go(screen, { replace = false } = {}) {
  history[replace || location.hash === `#${screen}` ? "replaceState" : "pushState"](null, "", `#${screen}`);
  dispatchEvent(new Event("hashchange"));
}

export function onSubmit(form, act) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      await act(new FormData(form, event.submitter));
    } catch (error) {
      const box = form.querySelector("[data-errors]") ?? form.appendChild(element("p", { className: "notice bad" }));
      box.textContent = error.message;
    }
  });
}
