// Nothing on a page may claim that an edit was saved, and no edit is dropped without a warning.
//
// [data-success]        a message that is true only until the next edit, which removes it
// form[data-must-save]  leaving the page, or sending another form, asks first while this has edits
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

document.addEventListener("input", () => {
  for (const message of document.querySelectorAll("[data-success]")) message.remove();
  showEdits();
});

let isSubmitting = false;

// Captured, so that a refusal comes before htmx hears of the form.
document.addEventListener("submit", (event) => {
  if (forms().some((form) => form !== event.target && isEdited(form)) && !confirm(LEAVE_ANYWAY)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    isSubmitting = true;
  }
}, true);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.xhr.getResponseHeader("HX-Redirect")) isSubmitting = false;
});

addEventListener("beforeunload", (event) => {
  if (!isSubmitting && forms().some(isEdited)) event.preventDefault();
});

addEventListener("pageshow", () => (isSubmitting = false));
document.addEventListener("htmx:afterSettle", remember);
remember();
