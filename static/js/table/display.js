// This device's switches, which app/web/display.py reads. Each is a class of the body.
//
// [data-display=NAME]  a button that flips the switch, or a menu whose empty choice is off

const YEAR_SECONDS = 365 * 24 * 60 * 60;

export const isOn = (name) => document.body.classList.contains(name);

// Also on each visit, since Safari soon drops a script's cookie.
function save() {
  const value = [...document.body.classList].join(".");
  document.cookie = `upcard_display=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

function flip(control, wanted) {
  const isNowOn = document.body.classList.toggle(control.dataset.display, wanted);
  if (control.hasAttribute("aria-pressed")) control.setAttribute("aria-pressed", isNowOn);
  save();
  control.dispatchEvent(new Event("upcard:display", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-display]");
  if (button) flip(button);
});
document.addEventListener("change", ({ target }) => target.dataset.display && flip(target, Boolean(target.value)));
save();
