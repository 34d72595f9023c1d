"""Finding text that a page cuts off, or lets spill out of its box."""

_CLIPPED = """(mayScroll) => {
  const SLACK_PX = 1.5;
  const BOXES = ".panel, .button, .felt, .coach, .stat, .badge, .answers > div, dialog";
  const found = new Set();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, parent = text.parentElement, range = new Range();
    const isShown = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!text.data.trim() || !isShown) continue;
    if (parent.closest(".visually-hidden, .skip-link, svg, select, textarea, .card")) continue;
    range.selectNodeContents(text);
    const line = range.getBoundingClientRect();
    const inset = line.height > 0 ? parseFloat(getComputedStyle(parent).fontSize) / 5 : 0;
    let [across, down] = [true, true];
    for (let box = parent; box && (across || down); box = box.parentElement) {
      const style = getComputedStyle(box), edge = box.getBoundingClientRect();
      across &&= !box.matches(".scroll-x");
      down &&= !box.matches(mayScroll);
      const confines = style.overflow !== "visible" || box.matches(`${BOXES}, html`);
      const overX = Math.max(edge.left - line.left, line.right - edge.right);
      const overY = Math.max(edge.top - line.top, line.bottom - edge.bottom) - inset;
      if (confines && ((across && overX > SLACK_PX) || (down && overY > SLACK_PX))) {
        found.add(`${box.localName}#${box.id}.${box.className}: ${text.data.trim().slice(0, 40)}`);
      }
      if (box.matches(":popover-open, dialog")) break;
    }
  }
  return [...found];
}"""


def clipped_text(page, may_scroll="html, dialog, #side, .counted, .slips"):
    """Each piece of text that is on show but not wholly inside its boxes, after that box's name.

    What is in `may_scroll` may go on below its box, since the user expects to scroll there.
    """
    return page.evaluate(_CLIPPED, may_scroll)


def widen_text(page, ems=0.03):
    """Stands in for a system font that is wider than any that is installed."""
    page.evaluate(
        """ems => {
            const sheet = new CSSStyleSheet();
            sheet.replaceSync(`body :not(.card, .card *) { letter-spacing: ${ems}em; }`);
            document.adoptedStyleSheets = [sheet];
        }""",
        ems,
    )
