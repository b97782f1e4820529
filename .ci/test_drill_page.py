"""Write the page of `drill` with the real command, and answer it in Chromium."""

from browser import LAPTOP, PHONE, PageTest, kata
from selenium.webdriver import ActionChains, Keys

SMALL_PHONE = {"width": 375, "height": 553}
SIDEWAYS = [{"width": 844, "height": 340}, {"width": 667, "height": 320}]
DEEP_SEED = "146"  # the graph of its last question has 9 layers


class Drill(PageTest):
    def ids(self, state):
        return {label.split()[0] for label in self.contents(f"#graph .{state} title")}

    def right_ids(self):
        """Work the answer out from the question and the tasks, as a learner would."""
        tasks = {}
        for text in self.contents("dd.by_id .cell"):
            name, priority, needs, *_ = f"{text}:".split(":")
            tasks[name] = (int(priority), set(needs.split("+")) - {""})
        done = self.ids("selected")

        def ready():
            return {name for name in tasks.keys() - done if tasks[name][1] <= done}

        if "blocked" in self.text("#prompt"):
            while ready():
                done |= ready()
            right = tasks.keys() - done
        elif popped := self.ids("popped"):
            earlier = ready()
            done |= popped
            right = ready() - earlier
        else:
            right = {min(ready(), key=lambda name: (tasks[name][0], name))}
        return sorted(right)

    def skip_to(self, number):
        while self.text("#progress") != f"Question {number} of 10":
            self.press(*self.right_ids(), Keys.ENTER, "n")

    def chosen(self):
        return self.texts('#choices [aria-pressed="true"]')

    def tap(self, box, count):
        """`count` is how many clicks in a row the browser has counted."""
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ["mousePressed", "mouseReleased"]:
            event = {"type": kind, "button": "left", "clickCount": count}
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event | spot)

    def tap_twice(self, selector):
        """Two single clicks on one spot: a phone need not report them as a double click."""
        box = self.find(selector)[0].rect
        self.tap(box, 1)
        self.tap(box, 1)

    def assert_untouched(self, number):
        self.assertEqual(self.text("#progress"), f"Question {number} of 10")
        self.assertEqual((self.text("#feedback"), self.chosen()), ("", []))

    def test_right_predictions_are_recognised(self):
        self.show("drill", "--seed", "1", size=PHONE)
        for _ in range(10):
            self.assertFalse(self.find("#heap-panel")[0].is_displayed())
            self.assertEqual(self.find("#graph .ready"), [])
            self.assert_in_sight("#prompt, #choices button, #graph .task")
            self.press(*self.right_ids(), Keys.ENTER)
            self.assertEqual(self.text("#feedback"), "✓ Right.")
            self.assert_in_sight("#feedback, #continue")
            self.assertTrue(self.find("#heap-panel")[0].is_displayed())
            self.assert_each_sentence_and_its_tasks_are_in_sight()
            self.assert_fits_the_window()
            self.press("n")
        self.assertEqual(self.text("#score"), "10 of 10 right")
        self.assertEqual(self.texts("#revisit li"), [])
        self.assertRegex(self.text("#commands"), r"(?s)new questions: .* drill\n.*drill --seed 1")

    def test_wrong_predictions_get_their_rule_at_once_and_at_the_end(self):
        self.show("drill", "--seed", "2")
        rules = set()
        for _ in range(10):
            right = self.right_ids()
            places = [box.rect for box in self.find("#graph .task rect")]
            next(each for each in self.find("#choices button") if each.text not in right).click()
            self.find("#check")[0].click()
            self.assertEqual(self.text("#feedback .wrong"), "✗ Not quite.")
            self.assertEqual(
                sorted(self.contents("#choices .missed")), [f"{name} missed" for name in right]
            )
            self.assertNotIn("✓", self.text("#choices"))
            self.assertEqual([box.rect for box in self.find("#graph .task rect")], places)
            self.assertTrue(self.texts(".rule"))
            rules |= {text.removeprefix("Rule: ") for text in self.texts(".rule")}
            self.press(*right, Keys.ENTER)  # a second try changes nothing
            self.assert_each_sentence_and_its_tasks_are_in_sight()
            [main] = self.find("button.main:enabled")
            main.click()
        self.assertEqual(self.text("#score"), "0 of 10 right")
        self.assertEqual({text.split(" question")[0] for text in self.texts("#revisit li")}, rules)

    def test_long_feedback_on_a_phone_is_whole_and_nothing_covers_the_controls(self):
        self.show("drill", "--seed", "1", size=PHONE)
        self.skip_to(10)
        wrong = set(self.texts("#choices button")) - set(self.right_ids())
        self.press(*wrong, Keys.ENTER)
        [feedback] = self.find("#feedback")
        self.assertEqual(*map(feedback.get_property, ["scrollHeight", "clientHeight"]))
        for top in range(0, 200, 40):
            self.browser.execute_script("scrollTo(0, arguments[0])", top)
            self.assert_in_sight("#controls button")

    def test_two_taps_press_only_one_button(self):
        page = self.show("drill", "--seed", "1")
        for size in [LAPTOP, PHONE, *SIDEWAYS]:
            self.browser.get("about:blank")
            self.open(page, **size)
            for number in range(1, 4):  # the third question has several answers
                self.press(*self.right_ids())
                self.tap_twice("#check")
                self.assertEqual(self.text("#feedback"), "✓ Right.")
                self.tap_twice("#continue")
                self.assert_untouched(number + 1)

    def test_a_double_click_neither_answers_nor_takes_a_choice_back(self):
        self.show("drill", "--seed", "1")
        self.skip_to(2)
        self.press(*self.right_ids(), Keys.ENTER)
        ActionChains(self.browser, duration=0).double_click(self.find("#continue")[0]).perform()
        self.assert_untouched(3)
        choice = self.find("#choices button")[0]
        ActionChains(self.browser, duration=0).double_click(choice).perform()
        self.assertEqual(self.chosen(), [choice.text])

    def test_a_second_enter_neither_skips_the_feedback_nor_answers(self):
        self.show("drill", "--seed", "1")
        self.skip_to(2)
        self.press(*self.right_ids(), Keys.ENTER, Keys.ENTER)
        self.assertEqual(self.text("#feedback"), "✓ Right.")
        self.press(Keys.TAB, Keys.ENTER, Keys.ENTER, "n")
        self.assert_untouched(3)

    def test_enter_on_a_choice_chooses_it_before_anything_is_marked(self):
        self.show("drill", "--seed", "1")
        self.skip_to(3)
        first = self.texts("#choices button")[0]
        self.press(Keys.TAB, Keys.ENTER)
        self.assertEqual((self.text("#feedback"), self.chosen()), ("", [first]))
        self.press(Keys.ENTER)  # takes it back, and hands nothing in
        self.assert_untouched(3)
        self.press(Keys.ENTER, Keys.TAB * len(self.find("#choices button")), Keys.ENTER)
        self.assertRegex(self.chosen()[0], f"{first} [✓✗]")

    def test_enter_checks_after_a_click_but_not_after_half_an_id(self):
        self.show("drill", "--seed", "1")
        self.skip_to(8)
        [right] = self.right_ids()
        self.find(f'#choices [value="{right}"]')[0].click()
        self.press("t1", Keys.ENTER)
        self.assertEqual((self.text("#feedback"), self.chosen()), ("", [right]))
        self.find(f'#choices [value="{right}"]')[0].click()
        self.press(Keys.ENTER)
        self.assertEqual(self.text("#feedback"), "✓ Right.")

    def test_a_quick_tap_on_a_neighbour_is_a_choice(self):
        self.show("drill", "--seed", "1", size=PHONE)
        for number, kept in [(1, slice(1, 2)), (3, slice(0, 2))]:  # one answer, then several
            self.skip_to(number)
            one, other, *_ = self.find("#choices button")
            for count, choice in enumerate([one, other, other], start=1):
                self.tap(choice.rect, count)
            self.assertEqual(self.chosen(), self.texts("#choices button")[kept])

    def test_a_question_and_all_of_its_graph_are_in_sight(self):
        page = self.show("drill", "--seed", DEEP_SEED)
        for size in [SMALL_PHONE, *SIDEWAYS, LAPTOP]:
            self.browser.get("about:blank")
            self.open(page, **size)
            for number in range(1, 11):
                with self.subTest(question=number, **size):
                    self.assert_in_sight("#prompt, #answers button, #graph .task")
                    self.assert_fits_the_window()
                self.press(*self.right_ids(), Keys.ENTER)
                self.assert_in_sight("#feedback .right, #continue, #forward")
                self.press("n")

    def test_a_key_chooses_the_task_that_it_names(self):
        self.show("drill", "--seed", "1")
        self.skip_to(8)
        offered = self.texts("#choices button")
        self.assertLessEqual({"t3", "t13"}, set(offered))
        for name in offered:
            self.press(name.removeprefix("t"))
            self.assertEqual(self.chosen(), [name])
        self.press("t3")
        self.assertEqual(self.chosen(), ["t3"])
        self.assertEqual(self.find(".dark"), [])  # elsewhere, T changes the colours

    def test_a_reload_loses_nothing(self):
        page = self.show("drill", "--seed", "1")
        self.skip_to(3)
        for keys in [self.right_ids(), Keys.ENTER]:
            self.press(*keys)
            before = self.text("#quiz"), self.chosen()
            self.browser.refresh()
            self.assertEqual((self.text("#quiz"), self.chosen()), before)
        self.press("n")
        self.skip_to(10)
        self.press(*self.right_ids(), Keys.ENTER, "n")
        self.browser.refresh()
        self.assertEqual(self.text("#score"), "10 of 10 right")
        self.find("#restart")[0].click()
        self.assert_untouched(1)
        self.skip_to(2)
        kata("drill", "--seed", "2", "--out", page)  # other questions, in the same file
        self.browser.refresh()
        self.assert_untouched(1)
