"""Run the exercise's demo on the solution: Python looks for its imports in this folder."""

import runpy
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    demo = here.parents[1] / "exercises" / here.name / "given_video_demo.py"
    runpy.run_path(str(demo), run_name="__main__")
