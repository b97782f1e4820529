"""`trace` and `drill`: the scheduler's run as text, or as one offline page.

`steps` lists what `schedule` should do, and `recorder` checks that against the real one. `frames`
makes a picture of each step, with `graph_layout` and `captions`, and the drill adds `questions`.
`html` joins them to the files in static/, which only show them. There, page.* and draw.js are for
every page, and run.* show the scheduler's run for both commands.
"""
