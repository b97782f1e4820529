"""Write the page of `trace` with the real command, and drive it in Chromium."""

import re

from browser import IS_IN_SIGHT, LAPTOP, PHONE, ROOT, PageTest, kata
from selenium.webdriver import ActionChains, Keys

FIFTEEN = (
    "a:3 b:1 c:2 d:0:a e:4:a+b f:2:b+c g:1:c h:0:d+e i:3:e+f+a j:2:g+l k:1:j l:0:k m:5:h+i "
    "n:1:l+i o:0:m+n+b"
)
FIVE = "a:5 b:4 c:3 d:2 e:1"
TEN_INDEPENDENT = " ".join(f"task{n}:{n % 3}" for n in range(10))
CHAIN = "read:1 clean:1:read validate:2:clean summarize:1:validate mark:0:summarize send:0:mark"
CHUNKS = [f"process_chunk_{n}" for n in range(1, 16)]
FAN = " ".join(["split:0", *(f"{name}:{-n // 2}:split" for n, name in enumerate(CHUNKS))])
FAN += f" merge:0:{'+'.join(CHUNKS)}"
REGIONS = [f"load_region_{n}_from_the_warehouse" for n in range(20)]
TWENTY_LONG = " ".join(f"{name}:{n % 4}" for n, name in enumerate(REGIONS))
ODD_IDS = ["</script><i>x", "__proto__", "<!--<script>", "任务", "$data&amp;", "W" * 300]

# For each box: its lines of text, and whether they stay inside its outline.
BOXES = """
return [...document.querySelectorAll(arguments[0])].map((box) => {
  const lines = [...box.querySelectorAll(".name")];
  const fits = (line) => line.getBBox().width <= box.querySelector("rect").getBBox().width;
  return [lines.map((line) => line.textContent).join(""), lines.every(fits)];
});
"""
POINTS_OF_ARROWS_IN_BOXES = """
const boxes = [...document.querySelectorAll("#graph rect")].map((e) => e.getBoundingClientRect());
const isInBox = ({ x, y }) => boxes.some(({ left, right, top, bottom }) =>
  x > left + 3 && x < right - 3 && y > top + 3 && y < bottom - 3);
return [...document.querySelectorAll("#graph .line")].flatMap((line) =>
  Array.from({ length: 50 }, (_, n) => line.getPointAtLength((line.getTotalLength() * n) / 49))
    .map((point) => point.matrixTransform(line.getScreenCTM()))
).filter(isInBox).length;
"""

# Presses Next to the end. Gives the steps at which a condition holds.
STEPS_WHERE = """
const find = (selector) => document.querySelector(selector);
const [forward, list, slider] = ["#forward", "#list", "#slider"].map(find);
const found = [];
for (let step = 1; step <= Number(slider.max) + 1; step++, forward.click()) {
  if (%s) found.push(step);
}
return found;
"""


def rows_of(text):
    """The cells of each row in a piece of `trace`'s output."""
    rows = re.findall(r"^  (\w+) {2,}(.*)$", text, re.MULTILINE)
    return {name: [] if cells == "(empty)" else cells.split("  ") for name, cells in rows}


class Trace(PageTest):
    def structures(self):
        script = """
        const cells = (parent) => [...parent.querySelectorAll(".cell")].map((e) => e.innerText);
        const rows = [...document.querySelectorAll("dd")].map((dd) => [dd.className, cells(dd)]);
        return Object.fromEntries([...rows, ["ready", cells(document.getElementById("list"))]]);
        """
        return self.browser.execute_script(script)

    def steps_where(self, condition):
        return self.browser.execute_script(IS_IN_SIGHT + STEPS_WHERE % condition)

    def test_the_list_shows_every_entry_of_the_heap(self):
        six_long = " ".join(f"{name}:1" for name in REGIONS[:6])
        for tasks, size in [(FIVE, {"width": 390, "height": 664}), (six_long, LAPTOP)]:
            with self.subTest(tasks[:30], **size):
                self.show("trace", tasks, size=size)
                self.press(Keys.RIGHT * 3)
                self.assert_in_sight("#tree .task, #list .cell")
                self.press(Keys.HOME)
                self.assertEqual(self.steps_where("list.scrollHeight > list.clientHeight"), [])

    def test_a_list_that_is_too_long_to_show_says_where_it_ends(self):
        self.show("trace", TWENTY_LONG)
        self.press(Keys.RIGHT * 3)
        self.assert_in_sight("#list-note")
        self.assertIn("[19]", self.text("#list-note"))
        self.press(Keys.END)
        self.assertEqual(self.text("#list-note"), "")

    def test_next_and_the_sentence_stay_in_sight_on_a_phone_held_sideways(self):
        for tasks in [FIVE, CHAIN]:
            page = self.show("trace", tasks)
            for width, height in [(844, 340), (932, 430), (667, 320)]:
                with self.subTest(tasks[:30], width=width):
                    self.open(page, width=width, height=height)
                    self.assertEqual(self.steps_where("!isInSight(forward)"), [])
                    self.assert_each_sentence_and_its_tasks_are_in_sight()
                    self.assert_fits_the_window()

    def test_every_step_agrees_with_trace(self):
        source = (ROOT / "scheduler.py").read_text(encoding="utf-8").splitlines()
        for tasks in ["a:7 b:4 c:3 d:1 e:5 f:2 g:0:d", FIFTEEN]:
            _, fixed, *rounds, _ = kata("trace", tasks).split("\n\n")
            self.show("trace", "--code", tasks)
            ends, events = {}, {}
            for _ in range(int(self.text("#position").split()[-1])):
                now, stage = self.structures(), self.text("#stage")
                line = self.text("#steps .current code")
                self.assertEqual(line, source[int(self.text("#steps .current span")) - 1])
                self.assertEqual(self.contents("#tree title"), now["ready"])
                if stage.startswith("Round"):
                    before = list(ends.values())[-1]
                    changed = [name for name in ["order", "remaining"] if now[name] != before[name]]
                    self.assertEqual(self.texts("dt.changed"), changed)
                    self.assertIn(changed[0] if changed else "ready", line)
                    [task] = self.contents("#graph .task.active title")
                    if "heappush" in line or stage not in events:
                        events.setdefault(stage, []).append(task.split()[0])
                ends[stage] = now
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
        for button, position in [("#last", "Step 12 of 12"), ("#first", "Step 1 of 12")]:
            self.find(button)[0].click()
            self.assertEqual(self.text("#position"), position)
        light = self.find("body")[0].value_of_css_property("background-color")
        self.press("t")
        self.assertNotEqual(self.find("body")[0].value_of_css_property("background-color"), light)

    def test_words_tell_members_from_blocked_tasks_on_a_phone(self):
        self.show("trace", FIFTEEN, size=PHONE)
        self.press(Keys.END)
        ids = [label.split()[0] for label in self.contents("#graph title")]
        notes = dict(zip(ids, self.contents("#graph .note"), strict=True))
        self.assertEqual([notes[name] for name in "jklno"], ["on a cycle"] * 3 + ["blocked"] * 2)
        self.assert_fits_the_window()

    def test_ids_stay_text(self):
        self.show("trace", *(f"{name}:{n}" for n, name in enumerate(ODD_IDS)), size=PHONE)
        for _ in range(23):
            self.assert_fits_the_window()
            self.press(Keys.RIGHT)
        self.assertEqual(self.structures()["order"], ODD_IDS)
        self.assertEqual(self.find("i"), [])

    def test_the_steps_are_in_words(self):
        self.show("trace", "a:1 b:0")
        self.press(Keys.RIGHT * 5)
        self.assertIn("Pop the most urgent task", self.text("#steps .current"))
        self.assertNotIn("heappop", self.text("body"))

    def test_the_list_is_called_a_heap_only_once_it_is_one(self):
        self.show("trace", "a:1 b:0")
        self.press(Keys.RIGHT * 2)
        self.assertEqual(self.text("#heap-title"), "ready: not a heap yet")
        self.press(Keys.RIGHT)
        self.assertEqual(self.text("#heap-title"), "ready: the heap")

    def test_the_new_top_does_not_have_the_colour_of_the_popped_task(self):
        self.show("trace", "a:0 b:1 c:2")
        self.press(Keys.RIGHT * 6)
        popped, top = self.find("#graph .popped rect")[0], self.find("#tree rect")[0]
        for part in ["fill", "stroke"]:
            self.assertNotEqual(top.value_of_css_property(part), popped.value_of_css_property(part))

    def test_a_long_id_is_shown_whole_and_inside_its_box(self):
        ids = [*CHUNKS[:4], *REGIONS[:2], f"{'x' * 50}a", f"{'x' * 50}b", "任务" * 9]
        page = self.show("trace", *(f"{name}:0" for name in ids))
        for size in [LAPTOP, PHONE]:
            self.open(page, **size)
            self.press(Keys.RIGHT * 2)
            for selector, form in [("#graph .task", "{} (0)"), ("#tree .task", "(0, {})")]:
                expected = [[form.format(name), True] for name in ids]
                self.assertEqual(self.browser.execute_script(BOXES, selector), expected)

    def test_each_sentence_and_what_it_names_are_in_sight(self):
        for tasks in [FIFTEEN, CHAIN, FAN, TWENTY_LONG]:
            page = self.show("trace", tasks)
            for size in [LAPTOP, PHONE]:
                with self.subTest(tasks[:30], **size):
                    self.open(page, **size)
                    self.assert_each_sentence_and_its_tasks_are_in_sight()
                    self.assert_fits_the_window()
                    self.assertEqual(self.browser.execute_script(POINTS_OF_ARROWS_IN_BOXES), 0)
                    self.assert_in_sight("#order .cell")

    def test_a_laptop_shows_the_whole_graph_and_heap_at_a_readable_size(self):
        fifteen_ready = " ".join(f"t{n}:{n % 4}" for n in range(15))
        for tasks in [TEN_INDEPENDENT, CHAIN, FIFTEEN, fifteen_ready]:
            with self.subTest(tasks[:30]):
                self.show("trace", tasks)
                self.press(Keys.RIGHT * 3)
                self.assert_in_sight("#graph .task, #tree .task, #list .cell, #steps .current")
                script = """return Math.min(...[...document.querySelectorAll(".name")].map((text) =>
                    parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
                self.assertGreaterEqual(self.browser.execute_script(script), 12)  # pixels
