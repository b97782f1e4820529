"""What runs in the answer's own process. The parent imports only these constants."""

SLOWDOWN = 20  # how much a busy machine may stretch a second of processor time
# How far a run has come. The child keeps these in a file, one on each line.
PLACE = ["tests", "tests_passed", "call_number", "test", "example"]
GUARD = (
    "Code outside your functions runs as soon as the tests import the file. If it only tries your "
    'functions out, put it under the line: if __name__ == "__main__":'
)
