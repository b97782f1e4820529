"""`exam`: a paper for each student, on generated graphs and on their own code."""
