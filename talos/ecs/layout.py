"""Where things are in the blocks of 64-bit words through which Python and compiled code share a world."""

WORD = 8
SLOT_BITS = 32  # a handle is `generation << SLOT_BITS | slot`; a place is `table << SLOT_BITS | row`
SLOT_MASK = (1 << SLOT_BITS) - 1
LAST_GENERATION = (1 << 31) - 1
RUN = 512  # the most rows that move together; their numbers stay in the nearest cache


class Root:
    """A world's header."""

    SLOTS = 0  # address of a `Slot` for each slot
    SERIALS = 1  # address of each slot's spawn number
    FREE = 2  # address of the stack of free slots
    TABLES = 3  # address of each table's address
    SLOT_COUNT = 4
    SLOT_ROOM = 5
    FREE_COUNT = 6
    SPAWNED = 7
    ALIVE = 8
    CLOCK = 9  # what a write is stamped with
    STRUCTURE = 10
    ORPHANS = 11  # set when objects were left past the end of a table, for Python to let go of
    DEFERRING = 12  # how many loops are open
    ONE = 13  # holds the handle of a change to one entity
    SEED = 14
    RUNS = 15  # how many times systems that take `Self` have run; each run has its own random numbers
    ROWS = 16  # RUN words of scratch
    SIZE = ROWS + RUN


class Slot:
    """What a handle leads to."""

    HANDLE = 0  # while the slot is free, minus the handle that it gives next
    PLACE = 1
    SIZE = 2


class Head:
    """A table's header, which its `Col`s follow."""

    COUNT = 0
    ROOM = 1
    INDEX = 2
    HANDLES = 3
    LINKS = 4  # address of a `Link` for each component of the world
    COLUMNS = 5
    SHAPED = 6  # the clock when rows last came or went
    VERSION = 7  # the world's `STRUCTURE` then
    OBJECTS = 8  # whether a column holds Python objects
    REACH = 9  # rows up to here may hold objects that have left
    SIZE = 10


class Col:
    """One column of a table."""

    CELLS = 0
    BYTES = 1
    WRITTEN = 2
    COMPONENT = 3
    FIELD = 4  # which of its component's columns this is
    STAGED = 5  # address of the value that a new row takes; 0 in a column of objects
    SIZE = 6


class Link:
    """What a table knows of one component."""

    COLUMNS = 0  # address of its first `Col`; 0 if the table lacks it
    OTHER = 1  # address of the table that differs by just this component; 0 until there is one
    SIZE = 2


class Op:
    """Structural changes."""

    DESPAWN = 0
    ADD = 1
    REMOVE = 2
    SPAWN = 3
    EMIT = 4
    OBEY = 5  # carry out a buffer of commands
    VERIFY = 6  # find the first dead handle
    LOCATE = 7  # find one entity's place


class Command:
    """A change that a kernel asks for. Each of its parts follows: an index into the `Mention`s, then the values."""

    OP = 0
    HANDLE = 1
    PARTS = 2
    BYTES = 3
    SIZE = 4


class Mention:
    """What one world knows of a class that a system mentions."""

    COMPONENT = 0  # its number; for an event, the address of its table
    STAGED = 1
    BYTES = 2
    OBJECTS = 3
    SIZE = 4


class Job:
    """One run of a system over a range of rows. A word for each parameter follows."""

    ROOT = 0
    TABLES = 1  # address of two words: how many tables match, and the address of their addresses
    START = 2  # rows are counted across all the tables
    STOP = 3
    WRITES = 4  # address of a count, then a component and a field for each column that the system writes
    WATCHES = 5  # the same for the columns that must have been written since `SINCE`
    SINCE = 6
    CHANGED = 7  # address of a flag for each slot
    RUN = 8  # the world's `RUNS` when this run began
    BUFFER = 9  # address of the commands
    USED = 10
    ROOM = 11
    ORDER = 12  # address of the rows in the order in which to visit them, or 0 for the table's own
    SIZE = 13
