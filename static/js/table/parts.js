// Swaps the table a part at a time, so that nothing tells how a hand went before its cards land.
//
// [data-part=now]     is replaced as the answer arrives
// [data-part=landed]  keeps what it showed until the last card has landed
// [data-renews]       is replaced even if it reads the same; any other part is then left alone

const asSent = new WeakMap();

export function rememberParts(table) {
  for (const part of table.querySelectorAll("[data-part]")) asSent.set(part, part.outerHTML);
}

// Gives the parts of `fresh` that `table` lacks, by when they are due.
export function changedParts(table, fresh) {
  rememberParts(fresh);
  const isChanged = (part) =>
    "renews" in part.dataset || asSent.get(part) !== asSent.get(table.querySelector(`#${part.id}`));
  const parts = [...fresh.querySelectorAll("[data-part]")].filter(isChanged);
  const due = (moment) => parts.filter((part) => part.dataset.part === moment);
  return { now: due("now"), landed: due("landed") };
}

export function putIn(parts) {
  for (const part of parts) {
    document.getElementById(part.id).replaceWith(part);
    htmx.process(part);
  }
}
