// What a reload should not lose. A browser may refuse to keep it, and the drill still goes on.

export function draft(name) {
  try {
    return sessionStorage.getItem(name);
  } catch {
    return null;
  }
}

export function keepDraft(name, text) {
  try {
    sessionStorage.setItem(name, text);
  } catch {}
}
