"""What runs in the answer's own process. The parent imports only these constants."""

SLOWDOWN = 20  # how much a busy machine may stretch a second of processor time
GUARD = (
    "Code outside your functions runs as soon as the tests import the file. If it only tries your "
    'functions out, put it under the line: if __name__ == "__main__":'
)
