// Explore: a slider sets its hidden field, and the address follows the figures on show.

const form = document.getElementById("explorer");
const isChoice = ([name]) => name !== "scale" && !name.startsWith("best.");
const choices = () => `${new URLSearchParams([...new FormData(form)].filter(isChoice))}`;

let written = choices();
let touched; // the control that was last changed
let pushedFor; // and the one whose change made the latest step of the history

form.addEventListener("input", ({ target }) => {
  touched = target;
  if (!target.dataset.stops) return;
  const [value, words] = JSON.parse(target.dataset.stops)[target.value];
  target.nextElementSibling.value = value;
  target.previousElementSibling.textContent = words;
  target.setAttribute("aria-valuetext", words);
  htmx.trigger(document.body, "slid");
});

// Each drag is one step for Back, and so is a run of key presses on one slider.
form.addEventListener("pointerdown", () => (pushedFor = null));
form.addEventListener("submit", (event) => event.preventDefault());

form.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  const isDragging = form.querySelector("[type=range]:active");
  if (elt.id !== "figures" || xhr.status !== 200 || isDragging || choices() === written) return;
  written = choices();
  history[pushedFor === touched ? "replaceState" : "pushState"](null, "", `?${written}`);
  pushedFor = touched;
});

addEventListener("popstate", () => location.reload());

// What a button brings is below the screenful.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "outcome") target.scrollIntoView({ block: "nearest" });
});
