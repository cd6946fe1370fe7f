// What tests/pages/test_every_page.py asks of a page, from inside it.
window.checks = {
  describe: (element) => element.outerHTML.slice(0, 120),

  unfold() {
    for (const details of document.querySelectorAll("details")) details.open = true;
  },

  async axe(options) {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...options });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html.slice(0, 120)}`));
  },

  overflow: () => document.documentElement.scrollWidth - document.documentElement.clientWidth,

  // All that is shown, read aloud, or kept in a template for a script to show.
  words(root = document.documentElement) {
    const found = [];
    for (const element of root.querySelectorAll("*")) {
      if (element.closest("script, style, noscript, code, kbd, [lang=en]")) continue;
      // Django gives its icons the names "True", "False" and "Search" in every language.
      if (element.matches("img[src^='/static/admin/']")) continue;
      if (element.content?.nodeType) found.push(...this.words(element.content));
      for (const node of element.childNodes) if (node.nodeType === Node.TEXT_NODE) found.push(node.data);
      for (const name of ["alt", "title", "placeholder", "aria-label", "label"]) {
        found.push(element.getAttribute(name) ?? "");
      }
      if (element.matches("input[type=submit]")) found.push(element.value);
    }
    return found.filter((text) => text.trim());
  },

  // Controls that look the same with the keyboard's focus as without it.
  unmarkedFocus() {
    const look = (control) =>
      [control, control.parentElement, control.nextElementSibling ?? control, ...(control.labels ?? [])]
        .map((element) => getComputedStyle(element))
        .map((style) => [style.outlineStyle, style.outlineWidth, style.boxShadow, style.clipPath])
        .join();
    const controls = document.querySelectorAll("a[href], button, input, select, textarea, summary, [tabindex]");
    return [...controls]
      .filter((control) => control.tabIndex >= 0 && control.checkVisibility())
      .filter((control) => {
        document.activeElement.blur();
        const before = look(control);
        control.focus({ preventScroll: true, focusVisible: true });
        return document.activeElement === control && look(control) === before;
      })
      .map(this.describe);
  },

  moving: () => document.getAnimations().map(({ effect }) => checks.describe(effect.target)),
};
