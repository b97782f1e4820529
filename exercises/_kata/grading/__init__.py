"""From a download to a gradebook. Each stage uses only those before it, and writes nothing back.

notes, records, names, csv_files
              plain data that every stage shares. notes.toml has the words of each note.
platforms/    all that is particular to Canvas, Moodle and the others: one module for each
written       exercise 08's written answers, read from a student's file
assignment    the teacher's settings
last_run      what the last report showed
adjustments   the teacher's lines, each tied to the work that it was made on
download/     whose each file is, and which file is each answer
roster/       the class list, who on it sent each submission, and whom each line is for
marks         the gradebook, its rows, and their arithmetic
review/       the lines applied, and every question. After this stage, nothing changes a row.
output/       the files in --out
report/       report.html, and the summary in the terminal
self_check    the tests must pass the solutions
grade, autograder
              the two commands, which call the stages in this order
"""
