"""Auditing a page with axe, in both themes."""

from axe_playwright_python.base import AXE_SCRIPT

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# Contrast is most of an audit's time, and a chart has hundreds of cells in a dozen looks. Two texts
# look alike if they and all their ancestors agree in tag, class, colours and type.
_BREACHES = """async (runOnly) => {
  const looks = new Map([[null, ""]]), measured = new Set();
  const look = (node) => {
    if (!looks.has(node)) {
      const { color, background, opacity, fontSize, fontWeight } = getComputedStyle(node);
      const own = [node.tagName, node.classList, color, background, opacity, fontSize, fontWeight];
      looks.set(node, `${look(node.parentElement)}>${own}`);
    }
    return looks.get(node);
  };
  window.hasText ??= axe.utils.getRule("color-contrast").matches;
  const matches = (node, virtual) => {
    const key = look(node) + (node.textContent.trim().length > 1); // axe excuses a lone character
    return !measured.has(key) && hasText(node, virtual) && Boolean(measured.add(key));
  };
  axe.configure({ rules: [{ id: "color-contrast", matches }] });
  const lean = { resultTypes: ["violations"], selectors: false, preload: { assets: ["media"] } };
  const { violations } = await axe.run({ runOnly, ...lean });
  return violations.flatMap(({ id, nodes }) => nodes.map((n) => [id, n.html, n.failureSummary]));
}"""


def breaches(page, rules):
    if not page.evaluate("'axe' in window"):
        session = page.context.new_cdp_session(page)  # a third of the cost of `page.evaluate`
        session.send("Runtime.evaluate", {"expression": AXE_SCRIPT})
        session.detach()
    return page.evaluate(_BREACHES, rules)


def check(page):
    in_the_light = breaches(page, WCAG_AA)
    assert not in_the_light, in_the_light
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "Too wide"
    page.emulate_media(color_scheme="dark")
    in_the_dark = breaches(page, COLOUR_RULES)
    page.emulate_media(color_scheme="light")
    assert not in_the_dark, in_the_dark
