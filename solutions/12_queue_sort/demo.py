"""Run the exercise's demo.py with our answer: Python looks for its imports in this folder first."""

import runpy
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    runpy.run_path(str(here.parents[1] / "exercises" / here.name / "demo.py"), run_name="__main__")
