"""The course runner. Learners never need to read it.

Data flows one way: `cli` -> `course` (what exists) -> `execute` and `child` (run an
answer) -> `results` -> `report`, `gradebook` or `gradescope`. A class's answers come in
through `listing` -> `roster` -> `submissions`. Exercise tests import only `testing` and
`graphs`, and those two import nothing else from here.
"""
