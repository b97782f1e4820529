"""Write the pages of `trace` and `drill` with the real commands, and drive them in Chromium."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import BrowserTest
from selenium.webdriver import ActionChains, Keys

ROOT = Path(__file__).resolve().parents[1]
FIFTEEN = (
    "a:3 b:1 c:2 d:0:a e:4:a+b f:2:b+c g:1:c h:0:d+e i:3:e+f+a j:2:g+l k:1:j l:0:k m:5:h+i "
    "n:1:l+i o:0:m+n+b"
)
ODD_IDS = ["</script><i>x", "__proto__", "<!--<script>", "任务", "$data&amp;", "W" * 300]


def kata(*arguments):
    command = [sys.executable, "-B", ROOT / "exercises", *arguments]
    variables = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return subprocess.run(command, env=variables, stdout=subprocess.PIPE, encoding="utf-8").stdout


def rows_of(text):
    """The cells of each row in a piece of `trace`'s output."""
    rows = re.findall(r"^  (\w+) {2,}(.*)$", text, re.MULTILINE)
    return {name: [] if cells == "(empty)" else cells.split("  ") for name, cells in rows}


class PageTest(BrowserTest):
    def show(self, *arguments, width=1200):
        page = Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.html"
        kata(*arguments, "--out", page)
        self.open(page, width)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def contents(self, selector):
        """As `texts`, for the inside of a picture."""
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)


class Trace(PageTest):
    def structures(self):
        names = self.texts("#structures dt")
        return {name: self.texts(f"dd.{name} .cell") for name in names}

    def test_every_step_agrees_with_trace(self):
        source = (ROOT / "scheduler.py").read_text(encoding="utf-8").splitlines()
        for tasks in ["a:7 b:4 c:3 d:1 e:5 f:2 g:0:d", FIFTEEN]:
            _, fixed, *rounds, _ = kata("trace", tasks).split("\n\n")
            self.show("trace", tasks)
            ends, events = {}, {}
            before = dict.fromkeys(self.structures(), [])
            for _ in range(int(self.text("#position").split()[-1])):
                now, stage = self.structures(), self.text("#stage")
                line = self.text("#code .current code")
                self.assertEqual(line, source[int(self.text("#code .current span")) - 1])
                self.assertEqual(self.texts("#list .cell"), now["ready"])
                self.assertEqual(self.contents("#tree title"), now["ready"])
                if stage.startswith("Round"):
                    [changed] = [name for name in now if now[name] != before[name]]
                    self.assertEqual(self.texts("dt.changed"), [changed])
                    self.assertIn(changed, line)
                    [task] = self.contents("#graph .task.active title")
                    if changed == "ready":
                        events.setdefault(stage, []).append(task)
                ends[stage] = before = now
                self.press(Keys.RIGHT)
            expected = [rows_of(fixed) | rows_of(each) for each in rounds]
            self.assertEqual(list(ends.values()), [*expected, expected[-1]])
            for (popped, *released), text in zip(events.values(), rounds[1:], strict=True):
                self.assertIn(f"pop {popped}, release {', '.join(released) or 'nothing'}\n", text)

    def test_keys_and_buttons_go_both_ways(self):
        self.show("trace", "a:0 b:0:a")
        self.press(Keys.END, Keys.RIGHT, Keys.LEFT)
        self.assertEqual(self.text("#position"), "Step 11 of 12")
        self.find("#back")[0].click()
        self.assertEqual(self.text("#position"), "Step 10 of 12")
        self.press(Keys.HOME)
        self.find("#forward")[0].click()
        ActionChains(self.browser).key_down(Keys.SHIFT).send_keys(Keys.RIGHT * 2).perform()
        ActionChains(self.browser).key_up(Keys.SHIFT).perform()
        self.assertEqual(self.text("#position"), "Step 9 of 12")
        light = self.find("body")[0].value_of_css_property("background-color")
        self.press("t")
        self.assertNotEqual(self.find("body")[0].value_of_css_property("background-color"), light)

    def test_words_tell_members_from_blocked_tasks_on_a_phone(self):
        self.show("trace", FIFTEEN, width=360)
        self.press(Keys.END)
        notes = dict(zip(self.contents("#graph title"), self.contents("#graph .note"), strict=True))
        self.assertEqual([notes[name] for name in "jklno"], ["on a cycle"] * 3 + ["blocked"] * 2)
        self.assert_fits_the_window()

    def test_ids_stay_text(self):
        self.show("trace", *(f"{name}:{n}" for n, name in enumerate(ODD_IDS)), width=360)
        for _ in range(18):
            self.assert_fits_the_window()
            self.press(Keys.RIGHT)
        self.assertEqual(self.structures()["order"], ODD_IDS)
        self.assertEqual(self.find("i"), [])


class Drill(PageTest):
    def right_keys(self):
        """Work the answer out from the question and the tasks, as a learner would."""
        tasks = {}
        for text in self.contents("dd.by_id .cell"):
            name, priority, needs, *_ = f"{text}:".split(":")
            tasks[name] = (int(priority), set(needs.split("+")) - {""})
        done = set(self.contents("#graph .selected title"))

        def ready():
            return {name for name in tasks.keys() - done if tasks[name][1] <= done}

        if "blocked" in self.text("#prompt"):
            while ready():
                done |= ready()
            right = tasks.keys() - done
        elif popped := self.contents("#graph .popped title"):
            earlier = ready()
            done |= set(popped)
            right = ready() - earlier
        else:
            right = {min(ready(), key=lambda name: (tasks[name][0], name))}
        return [text[0] for text in self.contents("#choices button") if text[1:] in right]

    def answer(self, keys):
        many = self.find("#check")[0].is_displayed()
        self.press(*keys, *([Keys.ENTER] if many else []))

    def test_right_predictions_are_recognised(self):
        self.show("drill", "--seed", "1", width=360)
        for _ in range(10):
            self.assertFalse(self.find("#heap-panel")[0].is_displayed())
            self.assertEqual(self.find("#graph .ready"), [])
            self.answer(self.right_keys())
            self.assertEqual(self.text("#feedback"), "✓ Right.")
            self.assertTrue(self.find("#heap-panel")[0].is_displayed())
            self.assert_fits_the_window()
            self.press(Keys.ENTER)
        self.assertEqual(self.text("#score"), "10 of 10 right")
        self.assertEqual(self.texts("#revisit li"), [])

    def test_wrong_predictions_get_their_rule_at_once_and_at_the_end(self):
        self.show("drill", "--seed", "2")
        rules = set()
        for _ in range(10):
            right = self.right_keys()
            buttons = self.find("#choices button")
            next(each for n, each in enumerate(buttons, 1) if str(n) not in right).click()
            self.answer([])
            self.assertEqual(self.text("#feedback .wrong"), "✗ Not quite.")
            self.assertTrue(self.texts(".rule"))
            rules |= {text.removeprefix("Rule: ") for text in self.texts(".rule")}
            self.press(*right, Keys.ENTER)  # a second try changes nothing
        self.assertEqual(self.text("#score"), "0 of 10 right")
        self.assertEqual({text.split(" question")[0] for text in self.texts("#revisit li")}, rules)
