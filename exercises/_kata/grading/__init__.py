"""From a download to a gradebook. Each stage uses only those before it, and writes nothing back.

notes, records, names, csv_files
              plain data that every stage shares. notes.toml has the words of each note.
platforms/    all that is particular to Canvas, Moodle and the others: one module for each
written       exercise 08's written answers, read from a student's file
assignment    the teacher's settings
download/     whose each file is, and which file is each answer
roster/       the class list, who on it sent each submission, and the teacher's adjustments
marks         the gradebook, its rows, and their arithmetic
review/       the notes that need the marks. After this stage, nothing changes a row.
output/       the files in --out
report/       report.html, and the summary in the terminal
grade, autograder
              the two commands, which call the stages in this order
"""
