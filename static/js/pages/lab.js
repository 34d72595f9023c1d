// The Lab's forms: they outlast Back and a reload, and nothing beside them outlasts an edit.
//
// form[data-keep]   its fields are kept in this tab, and put back on a return to the page
// [data-fill]       an answer from the server, with new values for the form's fields
// [data-clears]     typing here empties the field of that name
// [data-paces]      its placeholder is the one of these for the number in the field data-players
// [data-advanced]   opens when a choice shows fields in it, or when the form is refused with one set
// [data-preview]    true only of the page as it was, so an edit anywhere else removes it

const [visit] = performance.getEntriesByType("navigation");
const keyOf = (name) => `lab ${name} ${location.pathname}${name === "ramp" ? "" : location.search}`;
const kept = (name) => JSON.parse(sessionStorage.getItem(keyOf(name)));
const fieldsOf = (form) => [...form.querySelectorAll("input[name], select[name]")];
const sections = (form) => [...form.querySelectorAll("details")];

function keep(form) {
  const fields = fieldsOf(form).map(({ name, value, checked, selectedOptions }) => (
    { name, value, checked, text: selectedOptions?.[0]?.text }
  ));
  const open = sections(form).map((section) => section.open);
  sessionStorage.setItem(keyOf(form.dataset.keep), JSON.stringify({ fields, open }));
}

function put(field, { value, checked, text }) {
  const isOffered = [...field.options ?? []].some((option) => option.value === value);
  if (field.options && !isOffered) field.add(new Option(text ?? value, value));
  if (field.type === "checkbox") field.checked = checked;
  else field.value = value;
}

function restore(form) {
  const { fields, open } = kept(form.dataset.keep) ?? {};
  if (!fields) return;
  fieldsOf(form).forEach((field, place) => field.name === fields[place]?.name && put(field, fields[place]));
  sections(form).forEach((section, place) => (section.open = open[place]));
  showPace(form);
  // The rules' menus follow their line.
  form.querySelector("[data-line]")?.dispatchEvent(new Event("input", { bubbles: true }));
}

function showPace(form) {
  const pace = form?.querySelector("[data-paces]");
  if (!pace) return;
  pace.placeholder = pace.dataset.paces.split(" ")[+form.elements[pace.dataset.players].value] ?? "";
}

function dropPreviews(source) {
  if (source.closest("[data-preview]")) return;
  for (const preview of document.querySelectorAll("[data-preview]")) preview.remove();
}

document.addEventListener("input", ({ target }) => {
  const { form, dataset, value } = target;
  if (dataset.clears && value) form.elements[dataset.clears].value = "";
  showPace(form);
  const advanced = form?.querySelector("[data-advanced]");
  const shown = target.matches("select") && advanced?.querySelector(`[data-for="${CSS.escape(value)}"]`);
  if (shown && value !== "kelly") advanced.open = true;
  if (form?.dataset.keep) keep(form);
  dropPreviews(target);
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) target.closest("[data-preview]").remove();
});

// Only a field that has been set can be wrong.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const advanced = elt.querySelector("[data-advanced]");
  if (!advanced || xhr.status !== 400) return;
  const isSet = (field) => field.value !== field.defaultValue || field.checked !== field.defaultChecked;
  if (advanced.dataset.advanced || [...advanced.querySelectorAll("input")].some(isSet)) advanced.open = true;
});

// The bet editor's rows depend on its bets, so the server is given them and draws it.
document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
  if (!elt.matches("[data-resumes]")) return;
  for (const { name, value } of kept(elt.dataset.resumes)?.fields ?? []) parameters[name] = value;
});

// Whatever spoke of the profile, or of the editor's earlier bets, is about to be out of date.
document.addEventListener("htmx:beforeSwap", ({ detail: { shouldSwap, requestConfig: { elt } } }) => {
  if (!shouldSwap || !elt.matches("[data-outdates]")) return;
  dropPreviews(elt);
  for (const message of document.querySelectorAll("[data-success]")) message.remove();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  const form = target.closest("form[data-keep]") ?? target.querySelector("#plan form[data-keep]");
  const answer = form?.querySelector("[data-fill]");
  for (const [name, value] of Object.entries(JSON.parse(answer?.dataset.fill ?? "{}"))) {
    put(form.elements[name], { value });
  }
  answer?.removeAttribute("data-fill");
  if (form) keep(form);
});

// A page that Back brings out of the browser's cache must not follow its finished job again.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.getResponseHeader("HX-Redirect")) elt.closest(".job")?.remove();
});

if (visit?.type === "navigate") {
  for (const name of ["plan", "study", "ramp"]) sessionStorage.removeItem(keyOf(name));
}
document.querySelectorAll("form[data-keep]").forEach(restore);
