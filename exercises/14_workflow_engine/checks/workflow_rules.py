"""The rules of README.md that a run can break, each as one sentence.

A teacher's report groups failures by these sentences, so each must be clear without its test.
"""

from exercises._kata.testing.errors import Broken

# In every task
KEEP_INPUT = "The caller's input must not change."
KEEP_NOTHING = "A run keeps nothing for another run, except in a journal."
SEPARATE = "Two runs share nothing, even if both are in progress at the same time."
NO_RECURSION = "A large workflow must work within Python's usual limit of 1,000 nested calls."
GROWTH = "The work must grow about as the input does."

# Task 3
GENERATOR = "run_workflow is a generator of Events."
BAD_CONFIG = "run_workflow raises ConfigError for a config that load_graph must refuse."
BAD_VARIABLES = "run_workflow raises ConfigError for variables that check_variables refuses."
BAD_HANDLERS = "`handlers` must be a Mapping with a callable for every node's type."
REFUSE_FIRST = "A run that is refused must raise before it calls any handler or yields any event."
NAME_THE_FAULT = "A ConfigError's message names what is at fault."
VARIABLES = "A node's config can use the variables in all four fixed scopes."
SHARED = "One handler serves every node of its type."
OPTIONS = "Keep the checks that the starter's Options has."
ANY_MAPPING = "`handlers` may be any Mapping."
NO_HANG = "A run must not wait or loop for ever."
NO_RAISE = "A run with valid arguments ends with a final event, and raises nothing."
ONE_FINAL = "Exactly one final event comes, and it comes last."
FINAL_FIELDS = "The final event has no `node`, and its `records` has a Record for every id."
ALL_END = "A run goes on until every node has ended, unless a limit stops it."
WAIT_FOR_ALL = "A node starts only when all the nodes that it depends on have ended."
START_AT_ONCE = "A node starts as soon as the nodes that it waits for end and a worker is free."
WORKERS = "At most `options.workers` handlers run at once."
CALL_ONCE = "A node whose attempt succeeds does not run again."
CALL_HANDLER = "An attempt renders the node's config, and calls the node's handler with it."
OUTPUTS = "A node's config can use the output of any node that it waits for, directly or not."
SUCCEED = "A node succeeds if its handler returns an output that check_output accepts."
EVENTS = "A node yields `started` and a result for each attempt. Its last event is its status."
PROMPT_EVENTS = "The event for a node's result does not wait for other nodes to end."
ON_EVENT = "`options.on_event` is called with every event, just before that event is yielded."
RECORD_STATUS = "A record's `status` says how the node ended."
RECORD_ATTEMPTS = "A record's `attempts` is the number of attempts that the node had."
RECORD_INPUT = "A record's `input` is the config as it was when the handler received it."
RECORD_OUTPUT = "A record's `output` is the copy that check_output makes of the handler's result."
RECORD_ELAPSED = "A record's `elapsed` is how long the last attempt took, by `options.clock`."
RECORD_DEFAULTS = "A record's field keeps its default if it does not apply to the last attempt."
ONLY_WHILE_READ = "An attempt starts only while the consumer waits for an event."
MAY_CLOSE = "The consumer may close the generator after any event, and that raises nothing."
CLOSE_WAITS = "Closing the generator waits for the handlers that are running."
CLOSE_STOPS = "No attempt starts once the generator is being closed."

# Task 4
RUN_IF_TAKEN = "A node is not skipped if it has no incoming edge, or at least one that is taken."
SKIP = "A node is skipped if it has incoming edges, and none of them is taken."

# Task 5
FAIL = "An attempt fails on a missing variable, an Exception in its handler, or a refused output."
RETRY = "A node gets attempts until one succeeds, or until it has had `retries + 1` of them."
RECORD_ERROR = "A record's `error` is a string with the last exception's type and whole message."
BLOCK = "A node that depends on a failed or blocked node is blocked."
ONLY_BLOCK = "A node is blocked only if it depends on a failed or blocked node."
FINAL_KIND = "A run fails if a node fails or a limit keeps an attempt from starting, and only then."
FINAL_NO_ERROR = "The `error` of `run_succeeded` is None."
NAME_FAILED = "The `error` of `run_failed` names each failed node."
NAME_LIMIT = "The `error` of `run_failed` names the limit that kept an attempt from starting."
LIMITS = {
    "max_steps": "No attempt, not even a retry, starts once `max_steps` attempts have started.",
    "max_seconds": "No attempt starts once `max_seconds` or more have passed since the run began.",
}
NOT_TOO_SOON = "Attempts go on starting until a limit is reached."
LET_FINISH = "An attempt that is running when a limit is reached finishes, and its result counts."
STAY_UNFINISHED = "A node that a limit kept from ending has the status `unfinished`."
NO_EVENT = "A node that a limit kept from starting yields no event."

# Task 6
FORMAT = "A journal is a sqlite3 database in format version 1, as README.md describes it."
LAST_ENTRIES = "When a Journal is opened, its `records` has each node's last entry."
ANY_OUTPUT = "A journal must hold every output that check_output accepts."
EXACT_PATH = "The journal is the file that has exactly the given name."
WRITE_BEFORE = "An `unfinished` entry is committed to the journal before each attempt."
WRITE_AFTER = "An attempt's result is committed to the journal before an event or a node uses it."
WRITE_TWICE = "The engine writes two journal entries for each attempt."
NEVER_AGAIN = "A node that has succeeded or failed never runs again when the run is resumed."
RESTORED = "In a resumed run, a node that had finished yields `restored`, and no other event."
ONLY_RESTORED = "Only a node that had succeeded or failed is restored."
RECORD_BACK = "A restored node gets its record back from the journal, unchanged."
RESTORED_OUTPUT = "In a resumed run, a node can use the output of a restored node."
FROM_FIRST_ATTEMPT = "In a resumed run, an unfinished node starts again from its first attempt."
LIMITS_AGAIN = "In a resumed run, both limits count from 0. Restoring a node counts for neither."
EMPTY_FILE = "An empty file becomes a new journal."
REFUSE_PATH = "A journal that cannot be opened raises JournalError."
REFUSE_OTHER_FILE = "A file that is not a journal in format version 1 raises JournalError."
REFUSE_OTHER_RUN = "A journal that was written for another config or input raises JournalError."
SAME_RUN = "A run's fingerprint depends only on its config and its `input` scope."
REFUSE_DAMAGE = "A damaged journal raises JournalError."
REFUSE_WRITE = "An entry that cannot be written raises JournalError."
NAME_THE_FILE = "A JournalError's message names the journal's file."
LEAVE_UNCHANGED = "A JournalError leaves the journal's file as it was."
NEXT_NUMBER = "A journal that is opened again takes new entries, and goes on with the next number."
NO_GAP = "A write that fails must leave no gap in the numbers of the journal's entries."
PASS_ON = "A JournalError reaches the consumer, and no final event comes."
CLOSE_JOURNAL = "However a run ends, no database connection stays open."


def broken(rule: str, here: str, clue: str = "") -> Broken:
    """A rule, followed by how this case breaks it. Give a clue only if there is evidence for it."""
    return Broken(f"{rule} {here}", rule, clue=clue)
