"""The platforms. To add one, write a module like these, and list it here."""

from exercises._kata.grading.platforms.blackboard import Blackboard
from exercises._kata.grading.platforms.brightspace import Brightspace
from exercises._kata.grading.platforms.canvas import Canvas
from exercises._kata.grading.platforms.folders import Folders
from exercises._kata.grading.platforms.gradescope import Gradescope
from exercises._kata.grading.platforms.moodle import Moodle

FOLDERS = Folders()
# A name belongs to the first platform that claims it, so the looser patterns come last.
_IN_ORDER = [Moodle(), Blackboard(), Brightspace(), Gradescope(), Canvas(), FOLDERS]
PLATFORMS = {each.name: each for each in _IN_ORDER}
