"""Each page is opened twice: in English, light and wide; and in Chinese, dark, on a phone."""

import re
from collections import defaultdict
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
ENGLISH = {"locale": "en-US", "color_scheme": "light"}
CHINESE = {"locale": "zh-CN", "color_scheme": "dark", "reduced_motion": "reduce"}
CHECKS = Path(__file__).with_name("checks.js").read_text()
BY_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
"""The rules of axe that depend on the theme or the width, and so are run a second time."""

EMPTY = ["home", "history", "progress", "photos", "contest-list"]
"""A newcomer sees other pages at these addresses."""
AFTER_A_FORM = {
    "delete several": ("/history/", "#all", "[value=delete]"),
    "stars": ("/history/", "#all", "[value=stars]"),
}
"""Pages with no address of their own: where to start, and what to click."""

REFUSED = {"contest-feedback closed", "sign-in-link"}
"""Pages that are meant to come with an error's status."""
SWITCHED_OFF = {"accounts_user_add", "learning_lesson_add"}

NAMES = re.compile(
    r"\S+@example\.org|https?://\S+|\S+\.(jpg|csv|xmp)|\b[0-9a-f]{6,}\b|scripted|SigLIP2"
    r"|Venus|Lightroom( Classic)?|darktable|digiKam|Token|Cookie|JavaScript|Enter|Ctrl"
)
"""What Chinese leaves in Latin letters, besides abbreviations in capitals."""


def english_in(texts):
    return [text.strip() for text in texts if re.search("[A-Za-z][a-z]{2}", NAMES.sub("", text))]


class Survey:
    """What is wrong with the site: `faults[kind][page]` is a list."""

    def __init__(self, browser, url, cookies):
        self.url, self.cookies = url, cookies
        self.faults = defaultdict(lambda: defaultdict(list))
        self.visited = []
        self.english, self.chinese = (self._window(browser, **each) for each in (ENGLISH, CHINESE))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for page in (self.english, self.chinese):
            page.context.close()

    def _window(self, browser, **options):
        page = browser.new_context(base_url=self.url, **options).new_page()
        page.add_init_script(CHECKS)
        page.add_init_script(AXE_SCRIPT)
        page.on("pageerror", lambda error: self._note("console", [str(error)]))
        page.on("console", lambda line: self._heard(page, line))
        page.on("request", lambda request: self._asked(request.url))
        page.on("websocket", lambda socket: self._asked(socket.url.replace("ws", "http", 1)))
        return page

    def _heard(self, page, line):
        own_status = line.location["url"] == page.url and "status of 4" in line.text
        if line.type == "error" and not own_status:
            self._note("console", [f"{line.text} {line.location['url']}"])

    def _asked(self, url):
        if not url.startswith((f"{self.url}/", "data:")):
            self._note("hosts", [url])

    def _note(self, kind, faults):
        if faults:
            self.faults[kind][self.visited[-1]] += faults

    def become(self, name):
        for page in (self.english, self.chinese):
            page.context.clear_cookies()
            page.context.add_cookies(self.cookies[name])

    def answer(self, address):
        """The status, and whether a whole page comes with it."""
        response = self.english.request.get(address, max_redirects=0)
        return response.status, b"<html" in response.body()[:300]

    def visit(self, name, address, *clicks):
        self.visited.append(name)
        for page, size in [(self.english, DESKTOP), (self.chinese, PHONE)]:
            page.set_viewport_size(size)
            page.goto(address)
            for selector in clicks:
                page.locator(selector).first.click()
            page.wait_for_url(lambda url: not (clicks and url.endswith(address)))
            self.inspect(page)

    def inspect(self, page):
        page.evaluate("checks.unfold()")
        if page is self.chinese:
            self._note("axe", page.evaluate("(runOnly) => checks.axe({ runOnly })", BY_LOOKS))
            self._note("english", english_in(page.evaluate("checks.words()")))
            self._note("motion", page.evaluate("checks.moving()"))
        else:
            self._note("axe", page.evaluate("checks.axe()"))
            self._note("focus", page.evaluate("checks.unmarkedFocus()"))
            page.set_viewport_size(PHONE)
        if (overflow := page.evaluate("checks.overflow()")) > 0:
            self._note("width", [f"{overflow} px too wide"])

    def walk(self, found):
        """`found` has the addresses by name. Where the owner is sent on, a visitor tries."""
        self.become("owner")
        redirected = {}
        for name, address in found.items():
            status, is_page = self.answer(address)
            if status == 302:
                redirected[name] = address
            elif is_page and (status == 200 or name in REFUSED):
                self.visit(name, address)
            elif status >= 400 and status != 405 and name not in SWITCHED_OFF:
                self.faults["unreached"][name].append(status)
        for name, steps in AFTER_A_FORM.items():
            self.visit(name, *steps)
        self.visit("invitation", found["sign-in-link"] + "?invited")
        self.visit("not found", "/nothing/")
        self.visit("not allowed", found["accounts_user_add"])
        self.become("newcomer")
        for name in EMPTY:
            self.visit(f"{name}, empty", found[name])
        self.become("visitor")
        for name, address in redirected.items():
            if self.answer(address) == (200, True):
                self.visit(name, address)
