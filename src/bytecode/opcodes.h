/* The instruction set. This one table drives the enum, the dispatch, the verifier, the file format, the optimiser, the
 * disassembler and the manual. An opcode's number is its row, so rows are only ever appended.
 *
 *   | opcode 16 | a 16 | b 16 | c 16 | d 16 | e 16 | k 32 | j 32 |
 *
 * Registers hold 64-bit integers. A unit is a handle, 0 for nobody; `b.c` is field c of the unit in register b. A set
 * of units takes one register for every 64 unit slots, a set of cells the ruleset's `cell_words`, and a bag, which is a
 * set of names, one for the copies of each name. `c/d` is a fraction in two registers. Arithmetic that is not "checked"
 * is emitted only where the compiler has proved that it fits. */
#ifndef SKIRMISH_BYTECODE_OPCODES_H
#define SKIRMISH_BYTECODE_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  OPERAND_NO,
  OPERAND_IN, /* a register that is read */
  OPERAND_OUT,
  OPERAND_INOUT,
  OPERAND_SET_IN,
  OPERAND_SET_OUT,
  OPERAND_SET_INOUT,
  OPERAND_NUMBER,
  OPERAND_POSITIVE,
  OPERAND_FIELD,
  OPERAND_PLACE, /* a field that bytecode may write */
  OPERAND_JUMP,  /* forward, relative to this instruction */
  OPERAND_BACK,  /* backward; the only way to loop, and it is paid for in work */
  OPERAND_SLIDE, /* how far a call moves the register window: the callee's register 0 is the caller's register a */
  OPERAND_WORK,  /* filled in by the verifier */
  OPERAND_FUNCTION,
  OPERAND_STRING,
  OPERAND_TABLE, /* an offset into the ruleset's numbers */
  OPERAND_STATUS,
  OPERAND_SKILL,
  OPERAND_CHAIN,
  OPERAND_ROLE,
  OPERAND_TERRAIN,
  OPERAND_TEMPLATE,
  OPERAND_MEASURE,
  OPERAND_REASON,
  OPERAND_EVENT,
  OPERAND_BAG_IN,
  OPERAND_BAG_OUT,
  OPERAND_BAG_INOUT,
  OPERAND_WIDTH, /* of the instruction's bags; always operand e */
  OPERAND_CELLS_IN,
  OPERAND_CELLS_OUT,
  OPERAND_CELLS_INOUT,
  OPERAND_TYPE, /* an sk_type */
  OPERAND_PILE,
  OPERAND_VARIABLE,
  OPERAND_HOST_FUNC
} OperandKind;

/* Sets of those, with one bit for each. */
#define KIND_BIT(kind) (UINT64_C(1) << OPERAND_##kind)
#define EACH_WIDTH(use) (KIND_BIT(use) | KIND_BIT(SET_##use) | KIND_BIT(BAG_##use) | KIND_BIT(CELLS_##use))
#define EACH_USE(width) (KIND_BIT(width##_IN) | KIND_BIT(width##_OUT) | KIND_BIT(width##_INOUT))
#define READ_KINDS (EACH_WIDTH(IN) | EACH_WIDTH(INOUT))
#define WRITTEN_KINDS (EACH_WIDTH(OUT) | EACH_WIDTH(INOUT))
#define REGISTER_KINDS (EACH_WIDTH(IN) | EACH_WIDTH(OUT) | EACH_WIDTH(INOUT))
#define TARGET_KINDS (KIND_BIT(JUMP) | KIND_BIT(BACK))

/* What SETUP reads. */
typedef enum { SETUP_ROUNDS, SETUP_SCENE, SETUP_WIDTH } SetupFact;
/* What CELL_FACT reads. */
typedef enum { CELL_COLUMN, CELL_ROW, CELL_TERRAIN, CELL_OCCUPANT } CellFact;
/* How SORT_TURNS orders the round. */
typedef enum { LINE_AS_PLACED, LINE_BY_KEYS, LINE_KEEPING_KEYS } Lining;

typedef enum {
  EFFECT_PURE,   /* only computes its result, or jumps */
  EFFECT_QUIET,  /* may fail, report or count, but changes no unit */
  EFFECT_DRAW,   /* quiet, and uses the dice */
  EFFECT_STORE,  /* changes only field b of unit a */
  EFFECT_CHANGE, /* may change any unit */
  EFFECT_LEAVE   /* changes no unit, and never goes on to the next instruction */
} Effect;

/* clang-format off */
#define OPCODES(X) \
  /* name             effect  a        b          c        d        e        k         j */ \
  X(CONSTANT,         PURE,   OUT,     NO,        NO,      NO,      NO,      NUMBER,   NO,       "a = k") \
  X(WIDE,             PURE,   OUT,     NO,        NO,      NO,      NO,      NUMBER,   NUMBER,   "a = k * 2^32 + unsigned j") \
  X(UNIT,             PURE,   OUT,     NO,        NO,      NO,      NO,      NUMBER,   NO,       "a = the unit in slot k") \
  X(MOVE,             PURE,   OUT,     IN,        NO,      NO,      NO,      NO,       NO,       "a = b") \
  X(AFFINE,           PURE,   OUT,     IN,        NO,      NO,      NO,      NUMBER,   NUMBER,   "a = b * k + j") \
  X(LOAD,             PURE,   OUT,     IN,        FIELD,   NO,      NO,      NUMBER,   NUMBER,   "a = b.c * k + j") \
  X(SUM,              PURE,   OUT,     IN,        IN,      NO,      NO,      NUMBER,   NUMBER,   "a = b * k + c * j") \
  X(SUM_FIELD,        PURE,   OUT,     IN,        IN,      FIELD,   NO,      NUMBER,   NUMBER,   "a = b * k + c.d * j") \
  X(SUM_FIELDS,       PURE,   OUT,     IN,        FIELD,   IN,      FIELD,   NUMBER,   NUMBER,   "a = b.c * k + d.e * j") \
  X(ADD,              QUIET,  OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = b + c, checked") \
  X(SUBTRACT,         QUIET,  OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = b - c, checked") \
  X(MULTIPLY,         QUIET,  OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = b * c, checked") \
  X(QUOTIENT,         PURE,   OUT,     IN,        NUMBER,  NO,      NO,      NUMBER,   POSITIVE, "a = floor((b * c + k) / j)") \
  X(SHIFT,            PURE,   OUT,     IN,        NUMBER,  NUMBER,  NO,      NUMBER,   NO,       "a = floor((b * c + k) / 2^d)") \
  X(MODULO,           PURE,   OUT,     IN,        NO,      NO,      NO,      POSITIVE, NUMBER,   "a = mod(b + j, k)") \
  X(MINIMUM,          PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = min(b, c)") \
  X(MAXIMUM,          PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = max(b, c)") \
  X(AT_MOST,          PURE,   OUT,     IN,        NO,      NO,      NO,      NUMBER,   NUMBER,   "a = min(b + j, k)") \
  X(AT_LEAST,         PURE,   OUT,     IN,        NO,      NO,      NO,      NUMBER,   NUMBER,   "a = max(b + j, k)") \
  X(LOOKUP,           PURE,   OUT,     IN,        NO,      NO,      NO,      TABLE,    NO,       "a = numbers[k + b]") \
  X(FRACTION,         QUIET,  OUT,     OUT,       IN,      IN,      NO,      NO,       NO,       "a/b = c / d in lowest terms, checked") \
  X(FRACTION_ADD,     QUIET,  OUT,     OUT,       IN,      IN,      IN,      IN,       NO,       "a/b = c/d + e/k, checked") \
  X(FRACTION_SUBTRACT,QUIET,  OUT,     OUT,       IN,      IN,      IN,      IN,       NO,       "a/b = c/d - e/k, checked") \
  X(FRACTION_MULTIPLY,QUIET,  OUT,     OUT,       IN,      IN,      IN,      IN,       NO,       "a/b = c/d * e/k, checked") \
  X(FRACTION_DIVIDE,  QUIET,  OUT,     OUT,       IN,      IN,      IN,      IN,       NO,       "a/b = (c/d) / (e/k), checked") \
  X(FRACTION_MODULO,  QUIET,  OUT,     OUT,       IN,      IN,      IN,      IN,       NO,       "a/b = mod(c/d, e/k), checked") \
  X(FRACTION_COMPARE, PURE,   OUT,     NO,        IN,      IN,      IN,      IN,       NO,       "a = the sign of c/d - e/k") \
  X(FRACTION_ROUND,   PURE,   OUT,     NUMBER,    IN,      IN,      NO,      NO,       NO,       "a = c/d rounded down, up or to nearest, for b = 0, 1 or 2") \
  X(FITS,             QUIET,  IN,      NO,        NO,      NO,      NO,      STRING,   NO,       "error unless a fits the 32 bits of stat k") \
  X(SOMEBODY,         QUIET,  IN,      NO,        NO,      NO,      NO,      NO,       NO,       "error if a is nobody") \
  X(OTHER,            PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = nobody if b is c, else b") \
  X(ROUND,            PURE,   OUT,     NO,        NO,      NO,      NO,      NO,       NO,       "a = the round") \
  X(WINNER,           PURE,   OUT,     NO,        NO,      NO,      NO,      NO,       NO,       "a = the team that won, or 0") \
  X(COORDINATE,       PURE,   OUT,     IN,        NUMBER,  NO,      NO,      NO,       NO,       "a = the column of unit b if c is 0, else its row") \
  X(CELL,             PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = the cell at (b, c), or 0 off the map") \
  X(DISTANCE,         PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = the distance between units b and c") \
  X(CARRIED,          PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = how many of item c unit b carries") \
  X(CHANCE,           DRAW,   NO,      IN,        IN,      NO,      NO,      NO,       JUMP,     "go on with probability b / c, else jump") \
  X(CHANCE_OVER,      DRAW,   NO,      IN,        NO,      NO,      NO,      POSITIVE, JUMP,     "go on with probability b / k, else jump") \
  X(CHANCE_CONSTANT,  DRAW,   NO,      NUMBER,    NO,      NO,      NO,      POSITIVE, JUMP,     "go on with probability b / k, else jump") \
  X(DICE,             DRAW,   OUT,     NUMBER,    NO,      NO,      NO,      POSITIVE, NO,       "a = b dice with k sides") \
  X(ROLL,             DRAW,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = b dice with c sides, checked") \
  X(RANDOM,           DRAW,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = uniform in b..c, checked") \
  X(PICK,             DRAW,   OUT,     SET_IN,    NO,      NO,      NO,      NO,       NO,       "a = a uniform unit of b, or nobody") \
  X(JUMP,             LEAVE,  NO,      NO,        NO,      NO,      NO,      NO,       JUMP,     "jump") \
  X(IF_LESS,          PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump if a < b") \
  X(IF_NOT_LESS,      PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump if a >= b") \
  X(IF_EQUAL,         PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump if a == b") \
  X(IF_NOT_EQUAL,     PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump if a != b") \
  X(IF_BELOW,         PURE,   IN,      NO,        NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a < k") \
  X(IF_NOT_BELOW,     PURE,   IN,      NO,        NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a >= k") \
  X(IF_IS,            PURE,   IN,      NO,        NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a == k") \
  X(IF_NOT_IS,        PURE,   IN,      NO,        NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a != k") \
  X(IF_FIELD_BELOW,   PURE,   IN,      FIELD,     NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a.b < k") \
  X(IF_NOT_FIELD_BELOW,PURE,  IN,      FIELD,     NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a.b >= k") \
  X(IF_FIELD_IS,      PURE,   IN,      FIELD,     NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a.b == k") \
  X(IF_NOT_FIELD_IS,  PURE,   IN,      FIELD,     NO,      NO,      NO,      NUMBER,   JUMP,     "jump if a.b != k") \
  X(IF_LISTED,        PURE,   IN,      FIELD,     IN,      FIELD,   NUMBER,  TABLE,    JUMP,     "jump if numbers[k + a.b + c.d * e] != 0") \
  X(IF_NOT_LISTED,    PURE,   IN,      FIELD,     IN,      FIELD,   NUMBER,  TABLE,    JUMP,     "jump if numbers[k + a.b + c.d * e] == 0") \
  X(IF_REACHES,       PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump if unit b is within unit a's base range") \
  X(IF_NOT_REACHES,   PURE,   IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "jump unless unit b is within unit a's base range") \
  X(IF_IN_RANGE,      PURE,   IN,      IN,        IN,      IN,      NO,      NO,       JUMP,     "jump if units a and b pass the range check c..d") \
  X(IF_NOT_IN_RANGE,  PURE,   IN,      IN,        IN,      IN,      NO,      NO,       JUMP,     "jump unless units a and b pass the range check c..d") \
  X(IF_EITHER_LACKS,  PURE,   IN,      FIELD,     IN,      FIELD,   NO,      NO,       JUMP,     "jump if a.b < 1 or c.d < 1") \
  X(IF_DECIDED,       PURE,   NUMBER,  NO,        NO,      NO,      NO,      NO,       JUMP,     "jump if a team has won or, with a = 1, at most one stands") \
  X(IF_UNHEARD,       PURE,   NO,      NO,        NO,      NO,      NO,      NO,       JUMP,     "jump if there is no listener") \
  X(LOOP,             LEAVE,  NO,      NO,        NO,      NO,      WORK,    NO,       BACK,     "jump back") \
  X(REPEAT,           QUIET,  INOUT,   NO,        NO,      NO,      WORK,    NO,       BACK,     "a -= 1; jump back if a > 0") \
  X(FIRST,            QUIET,  OUT,     SET_INOUT, NO,      NO,      NO,      NO,       JUMP,     "take the first unit of b into a; jump if there is none") \
  X(NEXT,             QUIET,  OUT,     SET_INOUT, NO,      NO,      WORK,    NO,       BACK,     "take the first unit of b into a; jump back if there is one") \
  X(CALL,             CHANGE, SLIDE,   IN,        IN,      NUMBER,  WORK,    FUNCTION, JUMP,     "call k, d levels deeper, with b and c as its registers 0 and 1; jump if it fails") \
  X(RETURN,           LEAVE,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "return and succeed; from the steps, finish") \
  X(FAIL,             LEAVE,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "return and fail; from the steps, finish") \
  X(AWAIT,            CHANGE, SLIDE,   IN,        NO,      NO,      NO,      JUMP,     JUMP,     "jump unless the host controls b; call its order, or jump by k to end the turn") \
  X(COMMIT,           QUIET,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "an order has passed its checks; a query stops here") \
  X(PAUSE,            QUIET,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "hand control to the host") \
  X(SET_OF,           PURE,   SET_OUT, IN,        NO,      NO,      NO,      NO,       NO,       "a = the set of unit b; empty for nobody") \
  X(SET_COPY,         PURE,   SET_OUT, SET_IN,    NO,      NO,      NO,      NO,       NO,       "a = b") \
  X(SET_WITHOUT,      PURE,   SET_OUT, SET_IN,    IN,      NO,      NO,      NO,       NO,       "a = b without unit c") \
  X(LIVING,           PURE,   SET_OUT, NO,        NO,      NO,      NO,      NO,       NO,       "a = the living units") \
  X(FALLEN,           PURE,   SET_OUT, NO,        NO,      NO,      NO,      NO,       NO,       "a = the defeated units") \
  X(EVERYONE,         PURE,   SET_OUT, NO,        NO,      NO,      NO,      NO,       NO,       "a = all units") \
  X(TEAM,             PURE,   SET_OUT, NO,        NO,      NO,      NO,      NUMBER,   NO,       "a = the living units of team k") \
  X(ALLIES,           PURE,   SET_OUT, IN,        NO,      NO,      NO,      NO,       NO,       "a = the living units of b's side") \
  X(ENEMIES,          PURE,   SET_OUT, IN,        NO,      NO,      NO,      NO,       NO,       "a = the living units of other sides") \
  X(COUNT,            PURE,   OUT,     SET_IN,    NO,      NO,      NO,      NO,       NO,       "a = the size of b") \
  X(WHERE,            PURE,   SET_OUT, SET_IN,    FIELD,   FIELD,   NUMBER,  NUMBER,   NUMBER,   "a = b where it.c - it.d is in k..j or, with e = 1, is not") \
  X(WITHIN,           PURE,   SET_OUT, SET_IN,    IN,      IN,      NO,      NO,       NO,       "a = b within d of unit c") \
  X(REACHED,          PURE,   SET_OUT, SET_IN,    IN,      NO,      NO,      NO,       NO,       "a = b where it is within unit c's base range") \
  X(LOWEST,           PURE,   OUT,     SET_IN,    FIELD,   FIELD,   NO,      NUMBER,   NUMBER,   "a = the first of b with the lowest it.c * k + it.d * j") \
  X(NEAREST,          PURE,   OUT,     SET_IN,    IN,      NO,      NO,      NO,       NO,       "a = the first of b with the least distance from unit c") \
  X(STORE,            STORE,  IN,      PLACE,     IN,      NO,      NO,      NO,       NO,       "a.b = c") \
  X(STORE_CONSTANT,   STORE,  IN,      PLACE,     NO,      NO,      NO,      NUMBER,   NO,       "a.b = k") \
  X(ASSIGN,           STORE,  IN,      PLACE,     IN,      NO,      NO,      STRING,   NO,       "stat k: a.b = c, checked") \
  X(ASSIGN_POOL,      STORE,  IN,      PLACE,     IN,      FIELD,   NO,      STRING,   NO,       "pool k: a.b = c, kept within 0..a.d") \
  X(PAY,              STORE,  IN,      PLACE,     IN,      NO,      NO,      STRING,   NO,       "pool k: a.b -= c") \
  X(ASSIGN_HP,        CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       NO,       "c sets a's hp to b, clamped; 0 defeats it") \
  X(DAMAGE,           CHANGE, OUT,     IN,        IN,      IN,      IN,      STRING,   NUMBER,   "b takes d hp from c, with tags k; a = hp lost; string j, or e if j < 0, names the passive") \
  X(HEAL,             CHANGE, NO,      IN,        IN,      IN,      IN,      NO,       NUMBER,   "b restores d hp to c; e and j as in DAMAGE") \
  X(BURY,             CHANGE, IN,      NO,        NO,      NO,      NO,      NO,       NO,       "the defeated unit a loses its statuses and its cell") \
  X(REVIVE,           CHANGE, IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "a revives b; jump if it cannot") \
  X(SUMMON,           CHANGE, OUT,     IN,        IN,      IN,      NO,      TEMPLATE, JUMP,     "a = a new unit k that b summons to team c near cell d; jump if it cannot") \
  X(APPLY,            CHANGE, IN,      IN,        STATUS,  IN,      IN,      POSITIVE, NO,       "a adds d stacks of c to b, up to k, for e turns, or for ever if e < 0") \
  X(REMOVE,           CHANGE, IN,      IN,        STATUS,  NO,      NO,      NO,       NO,       "unit a loses b stacks of c") \
  X(EXPIRE,           CHANGE, IN,      NUMBER,    NUMBER,  NO,      NO,      NO,       NO,       "end those of a's c timers from b on that have run out") \
  X(EQUIP,            CHANGE, IN,      IN,        NO,      NO,      NO,      NO,       NO,       "a equips item b, or unequips for 0") \
  X(TRANSFER,         CHANGE, IN,      IN,        IN,      NO,      NO,      EVENT,    NO,       "item c goes from a to b, either of which may be nobody") \
  X(BECOME,           CHANGE, IN,      NO,        NO,      NO,      NO,      ROLE,     NO,       "a takes role k") \
  X(TERRAIN_COST,     QUIET,  IN,      NO,        NO,      NO,      NO,      TERRAIN,  NO,       "terrain k costs a in the next plan") \
  X(PLAN_TO,          QUIET,  OUT,     IN,        IN,      IN,      NO,      NO,       JUMP,     "a = cell c if b can get there with movement d; else jump") \
  X(PLAN_TOWARD,      QUIET,  OUT,     IN,        IN,      IN,      IN,      IN,       JUMP,     "a = b's best cell for the range e..k of cell c, with movement d; jump if it stays") \
  X(PLAN_AWAY,        QUIET,  OUT,     IN,        IN,      IN,      NO,      NO,       JUMP,     "a = b's furthest cell from cell c, with movement d; jump if it stays") \
  X(WALK,             CHANGE, IN,      IN,        NO,      NO,      NO,      NO,       NO,       "a moves to cell b") \
  X(PUSH,             CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       JUMP,     "a pushes b by c cells; jump if it did not move") \
  X(WIN,              CHANGE, NO,      NO,        NO,      NO,      NO,      NUMBER,   JUMP,     "team k wins; jump if it is decided already") \
  X(FIGHT,            CHANGE, NO,      NO,        NO,      NO,      NO,      NO,       NO,       "a fight begins") \
  X(FIGHT_END,        CHANGE, NUMBER,  NO,        NO,      NO,      NO,      NO,       NO,       "settle the outcome; a timeout if a is 1") \
  X(NEW_ROUND,        CHANGE, NO,      NO,        NO,      NO,      NO,      NO,       NO,       "count a round") \
  X(ENQUEUE,          QUIET,  IN,      IN,        IN,      NO,      NO,      NO,       NO,       "unit a gets a turn, with initiative b/c") \
  X(SORT_TURNS,       QUIET,  NUMBER,  NO,        NO,      NO,      NO,      NO,       NO,       "order the turns as a, a Lining, says") \
  X(TURN,             CHANGE, OUT,     NO,        NO,      NO,      NO,      NO,       JUMP,     "a = the next living unit, whose timers drop; jump if there is none") \
  X(TURN_END,         CHANGE, NO,      NO,        NO,      NO,      NO,      NO,       NO,       "end the active unit's turn") \
  X(CAST,             QUIET,  IN,      IN,        NO,      NO,      NO,      CHAIN,    NO,       "a starts the skills of chain k on b") \
  X(CAST_IF_ALIVE,    QUIET,  IN,      IN,        NO,      NO,      NO,      CHAIN,    JUMP,     "jump if a or b has no hp; else as CAST") \
  X(CAST_END,         LEAVE,  IN,      NUMBER,    NO,      NO,      NO,      CHAIN,    JUMP,     "a ends the skills of chain k, with success if b is 1; jump") \
  X(DENY,             LEAVE,  REASON,  NO,        NO,      NO,      NO,      SKILL,    JUMP,     "count a refusal of skill k for reason a; jump") \
  X(REFUSE,           QUIET,  IN,      REASON,    IN,      IN,      NO,      STRING,   STRING,   "report that a cannot do j: reason b, needing c of k and having d") \
  X(REPORT,           QUIET,  IN,      IN,        IN,      EVENT,   NO,      STRING,   NO,       "event d about units a and b, with value c and name k") \
  X(TEXT,             QUIET,  NO,      NO,        NO,      NO,      NO,      STRING,   NO,       "add k to the line") \
  X(TEXT_NUMBER,      QUIET,  IN,      IN,        NO,      NO,      NO,      NO,       NO,       "add a/b to the line") \
  X(TEXT_UNITS,       QUIET,  SET_IN,  NO,        NO,      NO,      NO,      NO,       NO,       "add the names in a to the line") \
  X(TEXT_END,         QUIET,  EVENT,   NUMBER,    NO,      NO,      NO,      NO,       NO,       "send the line as event a, with value b") \
  X(MEASURE,          QUIET,  IN,      IN,        NO,      NO,      NO,      MEASURE,  NO,       "measure k = a/b") \
  X(DISPROVE,         LEAVE,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "an expectation fails, with the line as its message") \
  X(IF_SUM_BELOW,     PURE,   IN,      FIELD,     IN,      FIELD,   NUMBER,  NUMBER,   JUMP,     "jump if a.b * e's low byte + c.d * its high byte < k, both signed") \
  X(IF_NOT_SUM_BELOW, PURE,   IN,      FIELD,     IN,      FIELD,   NUMBER,  NUMBER,   JUMP,     "jump if that sum >= k") \
  X(DAMAGE_IF_ALIVE,  CHANGE, OUT,     IN,        IN,      IN,      NO,      STRING,   JUMP,     "jump if b or c has no hp; else as DAMAGE, by no passive") \
  X(CAST_END_FLAG,    LEAVE,  IN,      NUMBER,    OUT,     NO,      NO,      CHAIN,    JUMP,     "c = 1; then as CAST_END") \
  X(SETUP,            PURE,   OUT,     NO,        NO,      NO,      NO,      NUMBER,   NO,       "a = the setup's fact k") \
  X(PLACED,           PURE,   OUT,     NO,        NO,      NO,      NO,      NUMBER,   NO,       "a = the placed unit that the code calls k") \
  X(WON,              PURE,   OUT,     IN,        NO,      NO,      NO,      NO,       NO,       "a = 1 if team b's side won, else 0") \
  X(WIN_FOR,          CHANGE, IN,      NO,        NO,      NO,      NO,      NO,       JUMP,     "team a wins; jump if it is absent, or it is decided already") \
  X(SWITCH,           PURE,   IN,      NUMBER,    NO,      NO,      NO,      NUMBER,   JUMP,     "as IF_IS, but the first of b with rising k: go straight to the one that holds") \
  X(NEXT_HELD,        QUIET,  OUT,     INOUT,     IN,      NO,      NO,      TABLE,    JUMP,     "b = unit c's next holding of the set that follows table k, and a = numbers[k + b]; else jump") \
  X(NOTE,             STORE,  IN,      PLACE,     NO,      NO,      NO,      NO,       NO,       "note that field a.b of a holding has changed") \
  X(LOAD_AT,          PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = field c of unit b") \
  X(STORE_AT,         CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       NO,       "field b of unit a = c, and note it") \
  X(SETTLE,           STORE,  IN,      PLACE,     IN,      NUMBER,  NO,      STRING,   NO,       "pool or maximum k: a.b = c; with d = 1, as the unit begins") \
  X(RESUMES,          QUIET,  NO,      NO,        NO,      NO,      NO,      NUMBER,   NO,       "fight k of the steps goes on here after a turn, with the values kept below") \
  X(KEEP,             QUIET,  INOUT,   TYPE,      NO,      NO,      NO,      NO,       NO,       "a checkpoint holds a, of type b") \
  X(KEEP_UNITS,       QUIET,  SET_INOUT, NO,        NO,      NO,      NO,      NO,       NO,       "likewise") \
  X(KEEP_BAG,         QUIET,  BAG_INOUT, TYPE,      NO,      NO,      WIDTH,   NO,       NO,       "likewise") \
  X(KEEP_CELLS,       QUIET,  CELLS_INOUT, NO,        NO,      NO,      NO,      NO,       NO,       "likewise") \
  X(ARGUMENT,         QUIET,  IN,      IN,        NUMBER,  NO,      NO,      NO,       NO,       "argument c of the next host func = a/b") \
  X(ASK_HOST,         QUIET,  OUT,     OUT,       NO,      NO,      NO,      HOST_FUNC, JUMP,     "a/b = host func k; jump if the host does not answer") \
  X(VARIABLE,         PURE,   OUT,     NO,        NO,      NO,      NO,      VARIABLE, NO,       "a = variable k") \
  X(SET_VARIABLE,     QUIET,  IN,      NO,        NO,      NO,      NO,      VARIABLE, NO,       "variable k = a, checked") \
  X(ASSIGN_VALUE,     STORE,  IN,      PLACE,     IN,      TYPE,    NO,      STRING,   NO,       "stat k: a.b = c, of type d") \
  X(TEXT_VALUE,       QUIET,  IN,      TYPE,      NO,      NO,      NO,      NO,       NO,       "add a, of type b, to the line") \
  X(FAULT,            LEAVE,  NO,      NO,        NO,      NO,      NO,      NO,       NO,       "a run-time error, with the line as its message") \
  X(POWER,            QUIET,  OUT,     OUT,       IN,      IN,      IN,      NO,       NO,       "a/b = c/d to the power e, checked") \
  X(ROOT,             QUIET,  OUT,     NO,        IN,      IN,      NO,      NO,       NO,       "a = the square root of c/d in millionths, rounded down, checked") \
  X(BAG_LIST,         PURE,   BAG_OUT, IN,        NO,      NO,      WIDTH,   NO,       NO,       "a = the names in the list at numbers[b]") \
  X(BAG_FIELDS,       PURE,   BAG_OUT, IN,        NUMBER,  NO,      WIDTH,   TABLE,    NO,       "a = for each name, unit b's field numbers[k + name]; at most 1 if c is 1") \
  X(BAG_COPY,         PURE,   BAG_OUT, BAG_IN,    NO,      NO,      WIDTH,   NO,       NO,       "a = b") \
  X(BAG_ADD,          QUIET,  BAG_INOUT, IN,        NO,      NO,      WIDTH,   NO,       NO,       "add a copy of name b to a") \
  X(BAG_COUNT,        PURE,   OUT,     BAG_IN,    NO,      NO,      WIDTH,   NO,       NO,       "a = the size of b") \
  X(BAG_HOLDS,        PURE,   OUT,     BAG_IN,    IN,      NO,      WIDTH,   NO,       NO,       "a = the copies of name c in b") \
  X(BAG_TAKE,         QUIET,  INOUT,   BAG_INOUT, NUMBER,  NO,      WIDTH,   NO,       JUMP,     "take b's first copy, or with c = 1 all of that name, from name a on into a; else jump") \
  X(BAG_PICK,         DRAW,   OUT,     BAG_IN,    NO,      NO,      WIDTH,   NO,       NO,       "a = a uniform copy in b, or nothing") \
  X(PILE_SIZE,        PURE,   OUT,     IN,        FIELD,   NO,      NO,      PILE,     NO,       "a = the size of pile k, which starts at b.c") \
  X(PILE_PICK,        DRAW,   OUT,     IN,        FIELD,   NO,      NO,      PILE,     NO,       "a = a uniform copy in pile k, which starts at b.c, or nothing") \
  X(PILE_CHANGE,      CHANGE, IN,      IN,        IN,      NO,      NO,      PILE,     JUMP,     "unit a's pile k gains c copies of name b, or loses them; jump if none") \
  X(PILE_MOVE,        CHANGE, IN,      IN,        IN,      PILE,    PILE,    NO,       NO,       "a copy of c, or for nothing all, goes from a's pile d to b's pile e") \
  X(WEAR,             CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       NO,       "a's copy of item b loses c uses") \
  X(JOIN,             CHANGE, IN,      IN,        NO,      NO,      NO,      NO,       JUMP,     "a joins team b; jump if it cannot") \
  X(BENCH,            CHANGE, IN,      IN,        NO,      NO,      NO,      NO,       NO,       "a takes b off the field") \
  X(DEPLOY,           CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       JUMP,     "a brings b back near cell c; jump if it cannot") \
  X(WAITING,          CHANGE, SET_OUT, NO,        NO,      NO,      NO,      NO,       NO,       "a = the units in the line, which is emptied") \
  X(ADD_TURN,         CHANGE, IN,      NUMBER,    NO,      NO,      NO,      NO,       NO,       "a goes next if b is 1, or else last unless it is in the line") \
  X(NEXT_TIE,         QUIET,  OUT,     INOUT,     NO,      NO,      NO,      NO,       JUMP,     "b = the next place in the line that ties with a - 1 after it; else jump") \
  X(SWAP_TURNS,       QUIET,  IN,      IN,        NO,      NO,      NO,      NO,       NO,       "place a in the line changes with the one b after it") \
  X(DECIDE_STEP,      QUIET,  INOUT,   IN,        NUMBER,  NO,      NO,      TABLE,    NO,       "b's player may change a to another of c steps, whose texts are at numbers[k]") \
  X(DECIDE_UNIT,      QUIET,  INOUT,   IN,        SET_IN,  NO,      NO,      NO,       NO,       "likewise, to another unit of c") \
  X(DECIDE_NAME,      QUIET,  INOUT,   IN,        BAG_IN,  TYPE,    WIDTH,   NO,       NO,       "likewise, to another name of c, of type d") \
  X(DECIDE_CELL,      QUIET,  INOUT,   IN,        CELLS_IN, NO,      NO,      NO,       NO,       "likewise, to another cell of c") \
  X(CELLS_ALL,        PURE,   CELLS_OUT, NO,        NO,      NO,      NO,      NO,       NO,       "a = every cell") \
  X(CELLS_OF,         PURE,   CELLS_OUT, IN,        NO,      NO,      NO,      NO,       NO,       "a = the set of cell b; empty for nothing") \
  X(CELLS_COPY,       PURE,   CELLS_OUT, CELLS_IN,  NO,      NO,      NO,      NO,       NO,       "a = b") \
  X(CELLS_ADD,        QUIET,  CELLS_INOUT, IN,        NO,      NO,      NO,      NO,       NO,       "add cell b to a") \
  X(CELLS_COUNT,      PURE,   OUT,     CELLS_IN,  NO,      NO,      NO,      NO,       NO,       "a = the size of b") \
  X(CELLS_HOLD,       PURE,   OUT,     CELLS_IN,  IN,      NO,      NO,      NO,       NO,       "a = 1 if cell c is in b, else 0") \
  X(CELLS_TAKE,       QUIET,  INOUT,   CELLS_INOUT, NO,      NO,      NO,      NO,       JUMP,     "take b's first cell from cell a on into a; else jump") \
  X(CELLS_PICK,       DRAW,   OUT,     CELLS_IN,  NO,      NO,      NO,      NO,       NO,       "a = a uniform cell of b, or nothing") \
  X(CELLS_WITHIN,     PURE,   CELLS_OUT, CELLS_IN,  IN,      IN,      NO,      NO,       NO,       "a = b within d of cell c") \
  X(UNITS_WITHIN,     PURE,   SET_OUT, SET_IN,    IN,      IN,      NO,      NO,       NO,       "a = b within d of cell c") \
  X(CELL_FACT,        PURE,   OUT,     IN,        NUMBER,  NO,      NO,      NO,       NO,       "a = fact c, a CellFact, of cell b") \
  X(CELL_DISTANCE,    PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = the distance between cells b and c") \
  X(LINE,             PURE,   CELLS_OUT, IN,        IN,      NO,      NO,      NO,       NO,       "a = the line from cell b to cell c") \
  X(SEES,             PURE,   OUT,     IN,        IN,      NO,      NO,      NO,       NO,       "a = 1 if cell b sees cell c, else 0") \
  X(ON_MAP,           PURE,   OUT,     NO,        NO,      NO,      NO,      TERRAIN,  NO,       "a = 1 if some cell has terrain k, else 0") \
  X(PLAN_ZONES,       QUIET,  SET_IN,  NUMBER,    NO,      NO,      NO,      NO,       NO,       "in the next plans, units a have zones of control; with b = 1, sight is sought") \
  X(STOPS,            QUIET,  CELLS_OUT, IN,        IN,      NO,      NO,      NO,       NO,       "a = the cells where b can stop with movement c") \
  X(WAY,              QUIET,  CELLS_OUT, IN,        IN,      IN,      OUT,     NO,       NO,       "a = b's way to cell c with movement d; e = its cost") \
  X(NEXT_ON_WAY,      QUIET,  INOUT,   CELLS_INOUT, IN,      NO,      NO,      NO,       JUMP,     "take unit c's next free cell after cell a out of way b into a; jump if there is none") \
  X(RELOCATE,         CHANGE, IN,      IN,        IN,      EVENT,   NO,      NO,       JUMP,     "a puts b on cell c, as event d; jump if that is solid or occupied") \
  X(SLIDE,            QUIET,  OUT,     OUT,       OUT,     IN,      IN,      IN,       NO,       "unit d, pushed by k from cell e, would end on cell a, b cells short of cell c") \
  X(LAY,              CHANGE, IN,      IN,        IN,      NO,      NO,      NO,       JUMP,     "a lays terrain b on cell c; jump if nothing changes") \
  X(SET_HOLDS,        PURE,   OUT,     SET_IN,    IN,      NO,      NO,      NO,       NO,       "a = 1 if unit c is in b, else 0") \
  X(SET_WITH,         QUIET,  SET_INOUT, IN,        NO,      NO,      NO,      NO,       NO,       "add unit b to a") \
  X(MODIFY,           PURE,   OUT,     IN,        IN,      FIELD,   NUMBER,  NUMBER,   NUMBER,   "a = b * k + e, which is signed, if c.d >= 1; else b * j") \
  X(FRACTION_SCALE,   QUIET,  OUT,     OUT,       IN,      IN,      NO,      NUMBER,   POSITIVE, "a/b = c/d * k/j, checked") \
  X(WHERE_SUM,        PURE,   SET_OUT, SET_IN,    FIELD,   FIELD,   NUMBER,  NUMBER,   NUMBER,   "a = b where it.c and it.d pass IF_SUM_BELOW's test or, with j = 1, do not") \
  X(LOWEST_RATIO,     QUIET,  OUT,     SET_IN,    FIELD,   FIELD,   NUMBER,  NO,       NO,       "a = the first of b with the lowest it.c / it.d or, with e = 1, the highest, checked") \
  X(IF_EMPTY,         PURE,   SET_IN,  NO,        NO,      NO,      NO,      NO,       JUMP,     "jump if a has no unit") \
  X(IF_NOT_EMPTY,     PURE,   SET_IN,  NO,        NO,      NO,      NO,      NO,       JUMP,     "jump if a has one") \
  X(FRACTION_TIMES,   QUIET,  OUT,     OUT,       IN,      IN,      IN,      POSITIVE, NUMBER,   "a/b = c/d * ((e + j) / k), checked") \
  X(FRACTION_OVER,    QUIET,  OUT,     OUT,       IN,      IN,      IN,      POSITIVE, NUMBER,   "a/b = (c/d) / ((e + j) / k), checked") \
  X(KEEP_LOWEST,      PURE,   INOUT,   INOUT,     IN,      IN,      NUMBER,  NO,       NO,       "a = c and b = d, if a is 0 or d is below b or, with e = 1, above it") \
  X(PILE_CARD,        CHANGE, IN,      NUMBER,    NUMBER,  NO,      NO,      PILE,     NO,       "unit a's pile k gains a copy of name b if c is 1, and otherwise loses one") \
  X(PILE_DEAL,        CHANGE, IN,      IN,        IN,      PILE,    PILE,    NO,       JUMP,     "unless watched or unusual, draw c copies from a's pile d to b's pile e, and jump") \
  X(BAG_BEST,         PURE,   OUT,     BAG_IN,    IN,      NO,      WIDTH,   TABLE,    NO,       "a = the low 16 bits of the greatest numbers[k + c + name - 1] of b's names, or 0") \
  X(LOOKUP_FIELDS,    PURE,   OUT,     IN,        FIELD,   FIELD,   FIELD,   TABLE,    POSITIVE, "a = numbers[k + b.c + j * (b.d + j * b.e)]") \
  X(PILE_BEST,        PURE,   OUT,     IN,        IN,      FIELD,   PILE,    TABLE,    NO,       "as BAG_BEST, for pile e, which starts at b.d")
/* clang-format on */

#define OPCODE_ENUMERATOR(name, ...) OP_##name,
typedef enum { OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } Opcode;

enum { OPERAND_COUNT = 7, SMALL_OPERAND_COUNT = 5 };

typedef struct {
  uint16_t opcode;
  union {
    uint16_t small[SMALL_OPERAND_COUNT];
    struct {
      uint16_t a, b, c, d, e;
    };
  };
  int32_t k, j;
} Instruction;

typedef struct {
  uint8_t effect;                  /* an Effect */
  uint8_t operands[OPERAND_COUNT]; /* OperandKind, for a to j */
} OpcodeShape;

#define OPCODE_SHAPE(name, effect, a, b, c, d, e, k, j, meaning) \
  {EFFECT_##effect, {OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d, OPERAND_##e, OPERAND_##k, OPERAND_##j}},

const OpcodeShape *sk_opcode_shape(Opcode opcode);

static inline bool is_stored(OperandKind kind) { return kind != OPERAND_NO && kind != OPERAND_WORK; }

static inline int32_t operand_get(const Instruction *instruction, int32_t position) {
  if (position >= SMALL_OPERAND_COUNT) return position == SMALL_OPERAND_COUNT ? instruction->k : instruction->j;
  return instruction->small[position];
}

static inline void operand_set(Instruction *instruction, int32_t position, int32_t value) {
  if (position < SMALL_OPERAND_COUNT) {
    instruction->small[position] = (uint16_t)value;
  } else {
    *(position == SMALL_OPERAND_COUNT ? &instruction->k : &instruction->j) = value;
  }
}

#endif
