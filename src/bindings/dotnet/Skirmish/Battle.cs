// Running a battle: its life, its orders, its decisions and its dice.
using System;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>One encounter being played. It belongs to one thread at a time.</summary>
    public sealed unsafe partial class Battle : IDisposable
    {
        /// <summary>The index that stands for no unit, team, item or the like.</summary>
        public const int None = SK_NONE;

        private readonly ProgramHandle program;
        private readonly BattleHandle handle;
        private readonly NameCache names = new NameCache();

        internal Battle(ProgramHandle program, BattleHandle handle)
        {
            this.program = program;
            this.handle = handle;
            handle.Retain(program);
        }

        /// <summary>The draw that is due, if any.</summary>
        public Draw? PendingDraw
        {
            get
            {
                Draw draw;
                return sk_draw_get(handle, &draw) ? draw : (Draw?)null;
            }
        }

        /// <summary>The decision that is due, if any.</summary>
        public Decision? PendingDecision
        {
            get
            {
                Decision decision;
                return sk_decision_get(handle, &decision) ? decision : (Decision?)null;
            }
        }

        /// <summary>Runs on until the battle needs you or has finished. Throws if the script goes wrong.</summary>
        public Status Advance()
        {
            using (Run()) return Conclude(sk_advance(handle));
        }

        /// <summary>Takes a team over, or hands it back to its tactics.</summary>
        public void Control(int team, bool byHost = true) => Require(sk_battle_control(handle, team, byHost));

        /// <summary>While set, <see cref="Advance"/> gives Ok after each turn that a tactic played.</summary>
        public void Pace(bool pace = true) => sk_battle_pace(Idle, pace);

        public void Restart(ulong seed)
        {
            using (Run()) sk_battle_restart(handle, seed);
        }

        /// <summary>Changes the dice still to come, and nothing else.</summary>
        public void Reseed(ulong seed) => sk_battle_reseed(Idle, seed);

        /// <summary>Sets the work allowed between one order and the next.</summary>
        public void Limit(long steps) => sk_battle_limit(Idle, steps);

        /// <summary>Returns how many orders are legal, and writes as many as fit. Skills with parameters are left out.</summary>
        public int Orders(Span<Order> orders)
        {
            using (Run())
                fixed (Order* first = orders) return sk_orders(handle, first, orders.Length);
        }

        public Order[] Orders()
        {
            var orders = new Order[Orders(Span<Order>.Empty)];
            Orders(orders);
            return orders;
        }

        public bool IsLegal(Order order, out Refusal refusal)
        {
            refusal = default;
            using (Run())
                fixed (Refusal* why = &refusal) return Conclude(sk_order_check(handle, &order, why)) != Status.Refused;
        }

        /// <summary>Carries the order out, or changes nothing and gives the reason. Call <see cref="Advance"/> next.</summary>
        public bool TryGive(Order order, out Refusal refusal)
        {
            refusal = default;
            using (Run())
                fixed (Refusal* why = &refusal) return Conclude(sk_order_give(handle, &order, why)) != Status.Refused;
        }

        /// <summary>Call <see cref="Advance"/> next.</summary>
        public void EndTurn()
        {
            using (Run()) Conclude(sk_end_turn(handle));
        }

        /// <summary>While set, each <c>decide</c> stops the battle with <see cref="Status.NeedsDecision"/>.</summary>
        public void AskDecisions(bool ask = true) => sk_battle_ask_decisions(Idle, ask);

        /// <summary>While set, so does a turn that several units of one team could take.</summary>
        public void AskTurns(bool ask = true) => sk_battle_ask_turns(Idle, ask);

        public int OptionValue(int option) => sk_decision_option(handle, option);

        public string OptionText(int option) => Text(sk_decision_text(handle, option));

        /// <summary>Takes an option of the decision that is due. Call <see cref="Advance"/> next.</summary>
        public void Decide(int option)
        {
            using (Run()) Conclude(sk_decision_answer(handle, option));
        }

        /// <summary>The last of a draw's outcomes from this one on that all lead to the same thing.</summary>
        public long LastAlike(long outcome) => sk_draw_last_alike(handle, outcome);

        /// <summary>While set, each draw stops the battle with <see cref="Status.NeedsDraw"/>.</summary>
        public void AskDraws(bool ask = true) => sk_battle_ask_draws(Idle, ask);

        /// <summary>Settles the draw that is due. Call <see cref="Advance"/> next.</summary>
        public void Answer(long outcome)
        {
            using (Run()) Conclude(sk_draw_answer(handle, outcome));
        }

        public void Dispose() => handle.Dispose();

        private Status Conclude(Status status)
        {
            if (status == Status.ErrorRuntime || status == Status.ErrorLimit || status == Status.ErrorExpectation)
                throw new SkirmishException(status, Text(sk_battle_error(handle)), Places());
            if (status == Status.ErrorArgument || status == Status.ErrorMemory) Require(status);
            return status;
        }
    }
}
