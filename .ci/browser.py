"""Base classes for tests that open one of the project's offline pages in a real Chromium."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains

ROOT = Path(__file__).resolve().parents[1]
# Without these, Chromium itself talks to its maker's servers.
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
# A click just inside the middle of each of its four edges would land on the element.
IS_IN_SIGHT = """
function isInSight(element) {
  const outline = element.querySelector(":scope > rect") ?? element;
  const { left, right, top, bottom } = outline.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const points = [[left + 3, y], [right - 3, y], [x, top + 3], [x, bottom - 3]];
  return points.every((point) => element.contains(document.elementFromPoint(...point)));
}
"""
# Goes through every step. Each id that the sentence quotes must be in sight in a box or a cell.
HIDDEN_AT_EACH_STEP = r"""
const all = (selector) => [...document.querySelectorAll(selector)];
const words = (box) => (box.querySelector("title") ?? box).textContent.split(/[ (),=]/);
const [slider, story] = all("#slider, #story");
const hidden = [];
for (let step = 0; step <= Number(slider.max); step++) {
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  if (!isInSight(story) || story.scrollHeight > story.offsetHeight) hidden.push([step, "sentence"]);
  for (const [, id] of story.textContent.matchAll(/“(.*?)”/g)) {
    const boxes = all(".task, .cell").filter((box) => words(box).includes(id));
    if (!boxes.some((box) => isInSight(box))) hidden.push([step, id]);
  }
}
return hidden;
"""


def installed(program):
    path = shutil.which(program)
    if path is None:
        raise FileNotFoundError(f"{program} is not on PATH; .ci/run installs it")
    return path


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium")
    for flag in FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given a driver's path, Selenium downloads nothing.
    return webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver")))


class BrowserTest(unittest.TestCase):
    """Each test fails if its page logs an error or a warning, or asks for anything but itself."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(start_chromium())

    def setUp(self):
        self.opened = set()
        self.browser.get("about:blank")
        self.problems()  # forget what happened before this test

    def tearDown(self):
        self.assertEqual(self.problems(), [])

    def open(self, page, width=1200, media="screen", height=900):
        """With media="print", the page is laid out by its rules for paper."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        address = Path(page).resolve().as_uri()
        self.opened.add(address)
        self.browser.get(address)

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        """What a reader sees in each element that matches."""
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
        return self.browser.execute_script(script, selector)

    def assert_fits_the_window(self):
        script = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
        self.assertEqual(self.browser.execute_script(script), 0, "the page scrolls sideways")

    def assert_in_sight(self, selector):
        """Something matches, and no match is outside the window, cut off or covered."""
        self.assertTrue(self.find(selector), f"nothing matches {selector}")
        script = f"{IS_IN_SIGHT}; return [...document.querySelectorAll(arguments[0])]"
        script += ".filter(each => !isInSight(each)).map(each => each.textContent)"
        self.assertEqual(self.browser.execute_script(script, selector), [], "not in sight")

    def problems(self):
        """The console's complaints and the page's requests, since the last call."""
        console = self.browser.get_log("browser")
        found = [line["message"] for line in console if line["level"] in ("WARNING", "SEVERE")]
        for line in self.browser.get_log("performance"):
            event = json.loads(line["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                address = event["params"]["request"]["url"]
                if address not in self.opened and not address.startswith("data:"):
                    found.append(f"requested {address}")
        return found


def kata(*arguments):
    command = [sys.executable, "-B", ROOT / "exercises", *arguments]
    variables = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return subprocess.run(command, env=variables, stdout=subprocess.PIPE, encoding="utf-8").stdout


class PageTest(BrowserTest):
    """For the pages that step through a run."""

    def show(self, *arguments, size=LAPTOP):
        page = Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.html"
        kata(*arguments, "--out", page)
        self.open(page, **size)
        return page

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def contents(self, selector):
        """As `texts`, for the inside of a picture."""
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def assert_each_sentence_and_its_tasks_are_in_sight(self):
        self.assertEqual(self.browser.execute_script(IS_IN_SIGHT + HIDDEN_AT_EACH_STEP), [])
