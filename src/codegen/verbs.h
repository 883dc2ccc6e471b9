/* Lowering verbs: their checks, the events that they raise, and what they share with a host's orders. */
#ifndef SKIRMISH_CODEGEN_VERBS_H
#define SKIRMISH_CODEGEN_VERBS_H

#include "codegen/coder.h"

/* Who is trying what, and how a refusal is to be made known. */
typedef struct {
  Value actor;
  bool has_actor;
  bool is_order;
  bool spends; /* the turn's budget; then it succeeds once it passes its checks */
  bool is_loud, is_for_host;
  const char *what;
  const Declaration *counted_skill;
  Label fail;
  bool wants_result;
} Attempt;

/* checks.c. `passed` is the label that the check has just jumped to if all is well. */
void refuse(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *subject, Value needed,
            Value had);
void refuse_plainly(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *message);
void refuse_range(Coder *coder, const Attempt *attempt, Label passed, Value target);
void check_that(Coder *coder, const Attempt *attempt, Value left, Comparison comparison, Value right, sk_reason reason,
                const char *message);
void check_able(Coder *coder, const Attempt *attempt);
void check_alive(Coder *coder, const Attempt *attempt, Value unit);
void check_not_prevented(Coder *coder, const Attempt *attempt, Prevention prevention);
/* What every order starts with. The budget's field is FIELD_ACTED, FIELD_MOVED or FIELD_ZERO for none. */
void check_order(Coder *coder, const Attempt *attempt, int32_t budget_field, Prevention prevention);
/* The checks are over. Gives the label for a failure of what follows. */
Label commit(Coder *coder, const Attempt *attempt, int32_t budget_field);

/* events.c */
typedef struct {
  Event event;
  Value unit, other;
  Slot *amount;
  const Cause *cause;
  const Declaration *status; /* for `applied` and `removed` */
  Value source;
  Label cancel;
} Happening;
void raise_event(Coder *coder, const Happening *happening);
/* For an event with nothing but a unit, or not even that. */
void raise_plain(Coder *coder, Event event, Value unit);
/* A handler that a verb runs: `on combat`, `on counter` or `on use`. */
void run_handler(Coder *coder, const Declaration *handler, Value self, Value target, Label fail);
const Cause *cause_of(Coder *coder, const Node *tags, Declaration *status);
/* Offers an amount to the handlers of one or two events, and gives what they make of it, rounded. */
Value negotiate(Coder *coder, const Routine *routine, Value amount, Happening *happenings, int32_t count);
/* Whether the handlers of these events might lead to someone's defeat. */
bool can_defeat(const Coder *coder, const Happening *happenings, int32_t count);

/* The verbs, each with its actor evaluated. */
#define DECLARE_VERB(name, word, ...) void lower_##word(Coder *coder, const Verb *verb, Attempt *attempt);
VERBS(DECLARE_VERB)
void lower_verb(Coder *coder, const Node *node, Label fail);
/* A verb's unit or units, pinned. */
Value lower_object(Coder *coder, const Verb *verb);
/* Starts going through them, with the actor and each one checked. The attempt then fails to the next. */
Each each_object(Coder *coder, Attempt *attempt, Value objects);
/* For an instruction that makes its own checks, and jumps if they fail. */
void emit_attempt(Coder *coder, const Attempt *attempt, Op op, sk_reason reason, const char *message);
Value lower_cell(Coder *coder, const Node *cell);
/* A duration in whole turns. */
Value lower_turns(Coder *coder, const Node *duration);
void finish_defeat(Coder *coder, Value unit, Value dealer, const Cause *cause);
void expire_statuses(Coder *coder, Value unit, Expiry expiry, Label cut);
void add_xp(Coder *coder, Value unit, const Declaration *skill, Value xp);
void raise_spawned(Coder *coder, Value units);

/* What the host and a script share. A target of TYPE_UNKNOWN means "aim by itself". */
void order_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, Value target, const Value *arguments);
void branch_can_cast(Coder *coder, Value unit, const Declaration *skill, Value target, Label if_not);
void order_combat(Coder *coder, const Attempt *attempt, Event event, Value target);
void order_item(Coder *coder, const Attempt *attempt, sk_order_kind kind, Value item, Value target);
void order_move_to(Coder *coder, const Attempt *attempt, Value cell);

/* For SERVICE_SURVEY, and for a skill's `pricer`. */
Value survey_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);
Value price_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);

void run_tactic(Coder *coder, const Declaration *tactic, Value unit, Label fail);

#endif
