"""The instructions of a compiled pattern, and the columns of the tables around them."""

# A pattern, a lookaround and an anchor, as `compiler.Program` holds them.
ENTRY, GOAL, FIRST_ANCHOR, END_ANCHOR, FIRST_LOOK, END_LOOK, VARIES, CAPTURES = range(8)
BEHIND = 2  # after ENTRY and GOAL
FIRST_MARK, END_MARK, NEAREST, FARTHEST = range(4)

A, B, C, SLOT = 1, 2, 3, 4  # an instruction, after its opcode; SLOT is its place in the memo

TEST = 0  # try test A on the next token: go to B if it holds, else to C
ADVANCE = 1  # take the next token
SPLIT = 2  # try A, and then B
JUMP = 3  # to A
OPEN = 4  # capture A starts; a negative A marks the repeat at ~A, for a look inside
CLOSE = 5
SENTENCE_EDGE = 6  # the end if A, else the start
LOOK = 7  # lookaround A holds here, or with B does not
SPAN = 8  # take a span from table A
ENTER = 9  # a repeat whose body varies in length, up to the EXIT at A; greedy if B
EXIT = 10  # of such a repeat, or of a whole pattern
STEP = 11  # in a path: along an edge of direction A whose label passes test B

FAIL = -1  # as a target of TEST
FAR = 1 << 30  # an unbounded number of tokens
