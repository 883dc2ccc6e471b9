/* Lowering verbs: their checks, the events that they raise, and what they share with a host's orders. */
#ifndef SKIRMISH_CODEGEN_VERBS_H
#define SKIRMISH_CODEGEN_VERBS_H

#include "codegen/coder.h"

/* Who is trying what, and how a refusal is to be made known. */
typedef struct Attempt {
  Value actor;
  bool has_actor;
  bool is_order;
  bool spends; /* the turn's budget; then it succeeds once it passes its checks */
  bool is_loud, is_for_host;
  bool is_in_skill, is_in_handler;
  VerbKind verb;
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
  bool spares_other; /* no handler runs if the two are one */
  Slot *amount;
  const Cause *cause;
  const Declaration *status; /* for `applied` and `removed` */
  Value source, next;
  const Value *cause_values;
  const Redirection *redirection;
  Label cancel;
} Happening;
void raise_event(Coder *coder, const Happening *happening);
/* For an event with nothing but a unit, or not even that. */
void raise_plain(Coder *coder, Event event, Value unit);
/* A handler that a verb runs: `on combat`, `on counter` or `on use`. */
void run_handler(Coder *coder, const Declaration *holder, Event event, Value self, Value target, Label fail);
const Cause *cause_of(Coder *coder, Listed tags, int32_t value_count);
/* Offers an amount to the handlers of an event, and gives what they make of it. */
Value negotiate(Coder *coder, const void *identity, Value amount, Happening happening);
Value settle_amount(Coder *coder, Value amount);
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
/* The same, with only the actor checked. */
Each each_unit(Coder *coder, Attempt *attempt, Value objects);
/* For an instruction that makes its own checks, and jumps if they fail. */
void emit_attempt(Coder *coder, const Attempt *attempt, Op op, sk_reason reason, const char *message);
/* Refuses for nothing. If the subject is only known as it runs, all such verbs share one routine. */
void do_to_subject(Coder *coder, const Attempt *attempt, Subject subject, Deed deed, Inputs inputs);
void check_sight(Coder *coder, const Attempt *attempt, Value is_needed, Value target);
void after_moving(Coder *coder, Value unit);
/* A duration in whole turns. */
Value lower_turns(Coder *coder, const Node *duration);
void finish_defeat(Coder *coder, Value unit, Value dealer, const Cause *cause, const Value *cause_values);
void expire_statuses(Coder *coder, Value unit, Expiry expiry, Label cut);
void add_xp(Coder *coder, Value unit, const Declaration *skill, Value xp);
void raise_spawned(Coder *coder, Value units);

/* What the host and a script share. A target of TYPE_UNKNOWN means "aim by itself". */
void order_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, Value target, const Value *arguments);
/* Unless `from_here`, range and sight are set aside, and the target must suit the skill's aim. */
void branch_can_cast(Coder *coder, Value unit, Subject skill, Value target, bool from_here, Label if_not);
/* A routine passes a skill's target as it passes a unit, even if it is a cell. */
Value target_in(Coder *coder, const Declaration *skill, const Inputs *inputs);
void order_combat(Coder *coder, const Attempt *attempt, Event event, Value target);
void order_item(Coder *coder, const Attempt *attempt, sk_order_kind kind, Value item, Value target);
void order_move_to(Coder *coder, const Attempt *attempt, Value cell);

/* For SERVICE_SURVEY, and for a skill's `pricer`. */
Value survey_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);
Value price_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);

/* moves.c */
Value lower_destinations(Coder *coder, Value unit);

/* piles.c */
static inline bool is_pile(const Node *node) { return node->kind == NODE_STAT && is_of(node->declaration, ONLY(PILE)); }
int32_t copies_field(Stage *stage, const Declaration *name, const void *pile);
/* Some field, even if the pile can hold no name. */
int32_t first_field_of(const Coder *coder, const Declaration *pile);
/* With PILE_SIZE or PILE_PICK. */
Value ask_pile(Coder *coder, Opcode opcode, Value unit, const Declaration *pile);
/* Refuses unless the actor knows the skill or holds it. Gives the pile that it would be played from, or 0. */
Value find_card(Coder *coder, const Attempt *attempt, const Declaration *skill);
void move_card(Coder *coder, Value unit, const Declaration *skill, Value hand, bool lands);

/* reactions.c. What is lowered between these two runs again for each unit that a handler redirects to. */
Redirection redirection_begin(Coder *coder, Event event, Value unit);
void redirection_end(Coder *coder, const Redirection *redirection);
/* Raises `casting` and `targeted`, and gives the target. */
Value announce_cast(Coder *coder, const Declaration *skill, Value caster, Value target, Label cancelled);
void raise_cast_done(Coder *coder, const Declaration *skill, Value caster, Value target);
Value cause_value(Coder *coder);
Value tags_of_cause(Coder *coder);

/* lineup.c. Checkpoints hold these numbers. */
typedef enum { ROUND_IS_OVER, ROUND_IS_STARTING, ROUND_IS_IN_TURNS } RoundPart;
void enter_part_of_round(Coder *coder, RoundPart part);
void line_up(Coder *coder);
void line_up_again(Coder *coder);
void let_hastened_go_first(Coder *coder);
void admit_latecomer(Coder *coder, Value unit);

void run_tactic(Coder *coder, const Declaration *tactic, Value unit, Label fail);

#endif
