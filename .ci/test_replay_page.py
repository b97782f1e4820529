"""Write the page of `replay` for wrong answers, with the real command, and drive it in Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import IS_IN_SIGHT, LAPTOP, PHONE, ROOT, PageTest
from selenium.webdriver import Keys

FIFO = (ROOT / "solutions/04_fifo/fifo.py").read_text(encoding="utf-8")
APPENDS = FIFO.replace("heapq.heappush(ready, ", "ready.append(")
# At each step: the sentence, the line that it names, and a variable or a heap that it names.
HIDDEN_AT_EACH_STEP = """
const last = (selector) => [...document.querySelectorAll(selector)].at(-1);
const [slider, story] = [last("#slider"), last("#story")];
const hidden = [];
for (let step = 0; step < Number(slider.max); step++) {
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  const named = [story, last("#source .current")];
  if (story.textContent.includes("`")) named.push(last(".cell.changed"));
  if (story.textContent.includes("red child")) named.push(last("#tree .wrong"));
  hidden.push(...named.filter((each) => !isInSight(each)).map((each) => [step, each.textContent]));
}
return hidden;
"""


class Replay(PageTest):
    def replay(self, source, *arguments, size=LAPTOP):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "scheduler.py", root)
        shutil.copytree(ROOT / "exercises", root / "exercises")
        (root / "exercises/04_fifo/fifo.py").write_text(source, encoding="utf-8")
        command = [sys.executable, "-B", "exercises", "replay", "fifo", "--out", "page.html"]
        subprocess.run([*command, *arguments], cwd=root, stdout=subprocess.DEVNULL, check=True)
        self.open(root / "page.html", **size)

    def test_one_key_goes_to_the_first_wrong_id_and_the_heap_broke_before_it(self):
        self.replay(APPENDS)
        self.press("w")
        self.assertEqual(self.text("#source .current code").strip(), "order.append(task_id)")
        self.assertEqual(self.texts("dt.changed"), ["order"])
        self.assertEqual(len(self.find("#graph .wrong")), 1)
        for _ in range(10):
            if "no longer a heap" not in self.text("#why"):
                self.press(Keys.LEFT)
        self.assertIn("ready.append(", self.text("#source .current code"))
        self.assert_in_sight("#tree .wrong")

    def test_it_ends_with_what_came_back_what_was_expected_and_the_rule(self):
        self.replay(APPENDS, size=PHONE)
        self.press(Keys.END)
        self.assertRegex(self.text("#outcome"), r"(?s)returned:.*expected:.*rule:")
        self.assert_in_sight("#outcome-panel h2, #to-wrong")
        self.find("#to-wrong")[0].click()
        self.assertIn("first wrong id", self.text("#why"))

    def test_what_each_sentence_names_is_in_sight(self):
        for size in [LAPTOP, PHONE]:
            with self.subTest(size):
                self.replay(APPENDS, size=size)
                self.assertEqual(self.browser.execute_script(IS_IN_SIGHT + HIDDEN_AT_EACH_STEP), [])
                self.assert_fits_the_window()

    def test_source_values_and_output_stay_text(self):
        odd = "</script><img src=x>$data&amp;"
        source = f"def say(text):\n    return shout(text)  # {odd}\n"
        source += "def shout(text):\n    print(text)\n    return text\n"
        self.replay(source, "--call", f"say({odd!r})")
        self.press(Keys.RIGHT * 2)
        self.assertEqual(self.texts(".frame h3"), ["say, line 2", "shout, line 4"])
        self.assertEqual(self.text("#printed").strip(), odd)
        self.assertEqual(self.texts(".cell"), [repr(odd)] * 2)
        self.assertIn(odd, self.text("#source"))
        self.assertEqual(self.find("img"), [])

    def test_an_endless_loop_says_that_only_its_first_steps_are_shown(self):
        self.replay(FIFO.replace("heapq.heappop(ready)", "ready[0]"), "--task", "3")
        self.assertIn("only the first 1000", self.text("#why"))
        self.press(Keys.END)
        self.assertIn("still running", self.text("#outcome"))
