// Nothing on a page may claim that an edit was saved, and no edit is dropped without a warning.
//
// [data-success]        a message that is true only until the next edit, which removes it
// form[data-must-save]  leaving the page, or sending another form, asks first while this has edits;
//                       and it cannot be edited while a form that will replace it is being sent
// [data-unsaved]        inside such a form: shown only while it has edits

const LEAVE_ANYWAY = "Another part of this page has changes that are not saved. Drop them?";

const contents = (form) => JSON.stringify([...new FormData(form)].map(([k, v]) => [k, v.name ?? v]));
const asSaved = new WeakMap();
const forms = () => [...document.querySelectorAll("form[data-must-save]")];
const isEdited = (form) => asSaved.has(form) && asSaved.get(form) !== contents(form);

function remember() {
  for (const form of forms()) if (!asSaved.has(form)) asSaved.set(form, contents(form));
}

function showEdits() {
  for (const form of forms()) {
    for (const mark of form.querySelectorAll("[data-unsaved]")) mark.hidden = !isEdited(form);
  }
}

function dropSuccesses() {
  for (const message of document.querySelectorAll("[data-success]")) message.remove();
}

document.addEventListener("input", () => {
  dropSuccesses();
  showEdits();
});

document.addEventListener("htmx:responseError", dropSuccesses);

// Captured, so that a refusal comes before htmx hears of the form.
document.addEventListener("submit", (event) => {
  if (forms().some((form) => form !== event.target && isEdited(form)) && !confirm(LEAVE_ANYWAY)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// A save can take seconds, and its answer would wipe whatever was typed meanwhile.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target, requestConfig } }) => {
  if (requestConfig.triggeringEvent?.type !== "submit") return;
  const replaced = forms().filter((form) => target.contains(form));
  const fields = replaced.flatMap((form) => [...form.querySelectorAll("input, select, textarea, [data-fill]")]);
  const focused = document.activeElement;
  for (const field of fields) field.inert = true;
  xhr.addEventListener("loadend", () => {
    for (const field of fields) field.inert = false;
    if (fields.includes(focused) && document.activeElement === document.body) focused.focus();
  });
});

// Leaving is no loss when it is the form itself that leads on.
let isSubmitting = false;

addEventListener("submit", (event) => (isSubmitting = !event.defaultPrevented));

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Redirect")) isSubmitting = true;
});

addEventListener("beforeunload", (event) => {
  if (!isSubmitting && forms().some(isEdited)) event.preventDefault();
});

addEventListener("pageshow", () => (isSubmitting = false));
document.addEventListener("htmx:afterSettle", remember);
remember();
