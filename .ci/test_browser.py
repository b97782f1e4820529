"""The browser tests' own checks must be able to fail."""

import tempfile
from pathlib import Path

from browser import BrowserTest


class FaultyPages(BrowserTest):
    def show(self, markup):
        page = Path(self.enterContext(tempfile.TemporaryDirectory()), "page.html")
        page.write_text(f"<!doctype html>{markup}", encoding="utf-8")
        self.open(page)
        return page

    def test_an_error_in_a_script_is_noticed(self):
        self.show("<script>noSuchFunction()</script>")
        [problem] = self.problems()
        self.assertIn("noSuchFunction", problem)

    def test_a_request_for_another_file_is_noticed(self):
        page = self.show('<img src="other.png">')
        self.assertIn(
            f"requested {page.resolve().with_name('other.png').as_uri()}", self.problems()
        )

    def test_what_is_outside_the_window_cut_off_or_covered_is_noticed(self):
        for markup in [
            '<p style="margin-top: 5000px">far down</p>',
            '<div style="height: 20px; overflow: auto"><p>cut off</p></div>',
            '<p>covered</p><div style="position: fixed; inset: 0"></div>',
            "<div>no paragraph</div>",
        ]:
            self.show(markup)
            self.assertRaises(AssertionError, self.assert_in_sight, "p")

    def test_a_page_that_is_too_wide_is_noticed(self):
        self.show('<p style="width: 5000px">wide</p>')
        self.assertRaises(AssertionError, self.assert_fits_the_window)
