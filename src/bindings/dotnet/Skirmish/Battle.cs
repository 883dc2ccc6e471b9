// Running a battle: its life, its listeners, its orders and its dice.
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>One encounter being played. It belongs to one thread at a time.</summary>
    public sealed unsafe partial class Battle : IDisposable
    {
        /// <summary>The index that stands for no unit, team, item or the like.</summary>
        public const int None = SK_NONE;

        private static readonly sk_listener Listener = Hear;
        private static readonly IntPtr ListenerAddress = Marshal.GetFunctionPointerForDelegate(Listener);

        [ThreadStatic]
        private static Battle? running;

        private readonly ProgramHandle program;
        private readonly BattleHandle handle;
        private readonly NameCache names = new NameCache();
        private bool isRunning;
        private ExceptionDispatchInfo? thrown;

        internal Battle(ProgramHandle program, BattleHandle handle)
        {
            this.program = program;
            this.handle = handle;
            handle.Retain(program);
        }

        /// <summary>Raised just after each thing happens. It allocates nothing.</summary>
#pragma warning disable CA1003 // EventHandler would need an object for each event
        public event BattleListener? Happened;
#pragma warning restore CA1003

        /// <summary>The draw that is due, if any.</summary>
        public Draw? PendingDraw
        {
            get
            {
                Draw draw;
                return sk_draw_get(handle, &draw) ? draw : (Draw?)null;
            }
        }

        /// <summary>The handle, for a call that changes the battle.</summary>
        internal BattleHandle Idle =>
            isRunning ? throw new InvalidOperationException("A listener may read a battle, but not change it.") : handle;

        /// <summary>Runs on until the battle needs you or has finished. Throws if the script goes wrong.</summary>
        public Status Advance()
        {
            using (new Run(this)) return Conclude(sk_advance(handle));
        }

        /// <summary>Takes a team over, or hands it back to its tactics.</summary>
        public void Control(int team, bool byHost = true) => Require(sk_battle_control(handle, team, byHost));

        public void Restart(ulong seed) => sk_battle_restart(Idle, seed);

        /// <summary>Changes the dice still to come, and nothing else.</summary>
        public void Reseed(ulong seed) => sk_battle_reseed(Idle, seed);

        /// <summary>Sets the work allowed between one order and the next.</summary>
        public void Limit(long steps) => sk_battle_limit(Idle, steps);

        /// <summary>Returns how many orders are legal, and writes as many as fit. Skills with parameters are left out.</summary>
        public int Orders(Span<Order> orders)
        {
            using (new Run(this))
                fixed (Order* first = orders)
                {
                    int count = sk_orders(handle, first, orders.Length);
                    Conclude(Status.Ok);
                    return count;
                }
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
            using (new Run(this))
                fixed (Refusal* why = &refusal) return Conclude(sk_order_check(handle, &order, why)) != Status.Refused;
        }

        /// <summary>Carries the order out, or changes nothing and gives the reason. Call <see cref="Advance"/> next.</summary>
        public bool TryGive(Order order, out Refusal refusal)
        {
            refusal = default;
            using (new Run(this))
                fixed (Refusal* why = &refusal) return Conclude(sk_order_give(handle, &order, why)) != Status.Refused;
        }

        /// <summary>Call <see cref="Advance"/> next.</summary>
        public void EndTurn()
        {
            using (new Run(this)) Conclude(sk_end_turn(handle));
        }

        /// <summary>While set, each draw stops the battle with <see cref="Status.NeedsDraw"/>.</summary>
        public void AskDraws(bool ask = true) => sk_battle_ask_draws(Idle, ask);

        /// <summary>Settles the draw that is due. Call <see cref="Advance"/> next.</summary>
        public void Answer(long outcome)
        {
            using (new Run(this)) Conclude(sk_draw_answer(handle, outcome));
        }

        public void Dispose() => handle.Dispose();

        /// <summary>An exception must not unwind through C, so the first waits until the call is over.</summary>
        [MonoPInvokeCallback(typeof(sk_listener))]
        private static void Hear(void* context, IntPtr native, NativeBattleEvent* happening)
        {
            Battle? battle = running;
            if (battle == null || battle.thrown != null) return;
            try
            {
                battle.Happened?.Invoke(battle, new BattleEvent(happening, battle.names));
            }
            catch (Exception exception)
            {
                battle.thrown = ExceptionDispatchInfo.Capture(exception);
            }
        }

        private Status Conclude(Status status)
        {
            thrown?.Throw();
            if (status == Status.ErrorRuntime || status == Status.ErrorLimit || status == Status.ErrorExpectation)
                throw new SkirmishException(status, Text(sk_battle_error(handle)), Places());
            if (status == Status.ErrorArgument || status == Status.ErrorMemory) Require(status);
            return status;
        }

        /// <summary>The time in which the library may call back. A listener may run some other battle.</summary>
        private readonly ref struct Run
        {
            private readonly Battle battle;
            private readonly Battle? outer;

            public Run(Battle battle)
            {
                sk_battle_listen(battle.Idle, battle.Happened == null ? IntPtr.Zero : ListenerAddress, null);
                this.battle = battle;
                outer = running;
                running = battle;
                battle.isRunning = true;
            }

            public void Dispose()
            {
                running = outer;
                battle.isRunning = false;
                battle.thrown = null;
            }
        }
    }
}
