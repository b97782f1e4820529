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
  const namesOne = story.textContent.includes("It changed ") && story.querySelector("code");
  if (namesOne) named.push(last(".cell.changed"));
  if (story.textContent.includes("red child")) named.push(last("#tree .wrong"));
  hidden.push(...named.filter((each) => !isInSight(each)).map((each) => [step, each.textContent]));
}
return hidden;
"""


class Replay(PageTest):
    def replay(self, source, *arguments, size=LAPTOP, file="04_fifo/fifo.py"):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "scheduler.py", root)
        shutil.copytree(ROOT / "exercises", root / "exercises")
        (root / "exercises" / file).write_text(source, encoding="utf-8")
        command = [sys.executable, "-B", "exercises", "replay", file[:2], "--out", "page.html"]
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

    def solution(self, file, old, new):
        source = (ROOT / "solutions" / file).read_text(encoding="utf-8")
        self.assertIn(old, source)
        return source.replace(old, new)

    def go_on_until(self, words):
        for _ in range(200):
            if words not in self.text("#why"):
                self.press(Keys.RIGHT)
        self.assertIn(words, self.text("#why"))

    def row(self, name):
        return self.find(".frame:last-child dd")[self.texts(".frame:last-child dt").index(name)]

    def tags(self, name):
        return [
            each.get_attribute("data-label")
            for each in self.row(name).find_elements("class name", "tag")
        ]

    def test_the_loop_that_never_ends_is_named_and_not_the_helper_that_it_calls(self):
        warm_up, heap = "00_first_scheduler/first_scheduler.py", "03_heap/heap_scheduler.py"
        for file, old, new, same in [
            (warm_up, "done.append(most_urgent(", "print(most_urgent(", "done"),
            (heap, "heapq.heappop(ready)", "ready[0]", "ready"),
        ]:
            with self.subTest(file):
                self.replay(self.solution(file, old, new), file=file)
                for key in ["w", Keys.END]:
                    self.press(key)
                    self.assertRegex(self.text("#source .current code"), r"^\s*while ")
                    self.assertRegex(self.text("#why"), f"never ended.* did not change: .*{same}")
                self.assertIn("still running", self.text("#outcome"))

    def test_any_for_all_shows_in_a_comprehensions_items_and_no_right_id_is_blamed(self):
        file = "00_first_scheduler/first_scheduler.py"
        wanted = 't["id"] not in done and any(d in done for d in t["depends_on"] or done or [0])'
        source = f"def ready_ids(tasks, done):\n    return [t['id'] for t in tasks if {wanted}]\n"
        tasks = [{"id": "c", "priority": 0, "depends_on": ["b", "a"]}]
        self.replay(source, "--call", f"ready_ids({tasks}, ['a'])", file=file)
        self.go_on_until("d = 'b': False is given out")
        self.go_on_until("'c' is kept")
        self.assertEqual(self.row("the list so far").text, "['c']")
        self.replay(self.solution(file, "    return ready\n", "    return ready[1:]\n"), file=file)
        self.assertFalse(self.find("#to-wrong")[0].is_displayed())

    def test_a_shared_payload_is_marked_and_the_callers_later_change_is_a_step(self):
        file = "06_payload/payload.py"
        source = (
            "def keep(task):\n    same = task['payload']\n    copy = dict(same)\n    return 0\n"
        )
        self.replay(source, "--call", "keep({'payload': {'n': 1}})", file=file)
        self.go_on_until("gives back")
        self.assertEqual(self.tags("task"), ["caller's", "caller's #1"])
        self.assertEqual((self.tags("same"), self.tags("copy")), (["caller's #1"], []))
        shares = self.solution(file, "MappingProxyType(dict(payload))", "MappingProxyType(payload)")
        self.replay(shares, "--task", "3", file=file)
        self.go_on_until("After the call")
        self.assertIn("the result", self.texts("dt.changed"))
        self.assertTrue(set(self.tags("the result")) & set(self.tags("tasks")))

    def test_a_field_that_is_never_set_shows_in_the_object(self):
        file = "09_error_codes/error_codes.py"
        self.replay(self.solution(file, "self.code = code", "code = code"), file=file)
        self.go_on_until("gives back")
        self.assertRegex(self.row("code").text, r"^\w+\.[A-Z_]+$")
        self.assertNotIn("code=", self.row("self").text)

    def test_the_last_screen_and_w_go_to_the_line_that_raised_and_a_reload_stays(self):
        source = (
            "def f():\n    try:\n        g()\n    finally:\n        pass\ndef g():\n    [][0]\n"
        )
        self.replay(source, "--call", "f()")
        for key in [Keys.END, "w"]:
            self.press(key)
            self.assertEqual(self.text("#source .current code").strip(), "[][0]")
        self.browser.refresh()
        self.assertRegex(self.text("#why"), "IndexError.* is raised here")
        self.assertNotIn("`", self.text("#story"))

    def test_a_list_that_was_never_a_heap_is_told_at_its_append(self):
        source = "import heapq\ndef f():\n    h = [2]\n    h.append(1)\n    heapq.heappop(h)\n"
        self.replay(source, "--call", "f()")
        self.go_on_until("no longer a heap")
        self.assertIn("h.append(1)", self.text("#source .current code"))
