// The library's calls back into C#: events, and host funcs.
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>It may read the battle, and should have no effect of its own. Null leaves it to the script's default.</summary>
    public delegate Fraction? HostFunction(Battle battle, ReadOnlySpan<Fraction> values);

    public sealed unsafe partial class Battle
    {
        private static readonly sk_listener Listener = Hear;
        private static readonly sk_host_func HostFunc = CallHost;
        private static readonly IntPtr ListenerAddress = Marshal.GetFunctionPointerForDelegate(Listener);
        private static readonly IntPtr HostFuncAddress = Marshal.GetFunctionPointerForDelegate(HostFunc);

        [ThreadStatic]
        private static Battle? running;

        /// <summary>By the index of their host func.</summary>
        private Dictionary<int, HostFunction?> functions = new Dictionary<int, HostFunction?>();
        private int depth;
        private ExceptionDispatchInfo? thrown;

        /// <summary>Raised just after each thing happens. It allocates nothing.</summary>
#pragma warning disable CA1003 // EventHandler would need an object for each event
        public event BattleListener? Happened;
#pragma warning restore CA1003

        /// <summary>The handle, for a call that changes the battle.</summary>
        internal BattleHandle Idle =>
            depth > 0 ? throw new InvalidOperationException("A callback may read a battle, but not change it.") : handle;

        /// <summary>Adds the events that only an animation needs.</summary>
        public void HearDetails(bool hear = true) => sk_battle_hear_details(Idle, hear);

        /// <summary>Answers a host func; null brings its default back. A forecast calls it with a battle of its own.</summary>
        public void Bind(string name, HostFunction? function)
        {
            int index = Find(Sort.HostFunc, name);
            if (index == None) throw new ArgumentException($"There is no host func named \"{name}\".", nameof(name));
            Require(sk_battle_bind(Idle, name, function == null ? IntPtr.Zero : HostFuncAddress, (void*)index));
            functions[index] = function;
        }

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

        [MonoPInvokeCallback(typeof(sk_host_func))]
        private static bool CallHost(void* index, IntPtr native, Fraction* values, int count, Fraction* result)
        {
            Battle? battle = running;
            if (battle == null || battle.thrown != null) return false;
            try
            {
                using Battle? lent = native == battle.handle.DangerousGetHandle() ? null : battle.Lend(native);
                Fraction? answer = battle.functions[(int)index]?.Invoke(lent ?? battle, new ReadOnlySpan<Fraction>(values, count));
                *result = answer ?? *result;
                return answer.HasValue;
            }
            catch (Exception exception)
            {
                battle.thrown = ExceptionDispatchInfo.Capture(exception);
                return false;
            }
        }

        /// <summary>Wraps a battle of the library's own, which can only be read.</summary>
        private Battle Lend(IntPtr native) => new Battle(program, new BattleHandle(native)) { functions = functions, depth = 1 };

        /// <summary>Starts a call that changes the battle.</summary>
        private Call Run()
        {
            sk_battle_listen(Idle, Happened == null ? IntPtr.Zero : ListenerAddress, null);
            return new Call(this);
        }

        /// <summary>
        /// The time in which the library may call back. An exception must not unwind through C, so the first that a
        /// callback throws waits until this ends.
        /// </summary>
        internal readonly ref struct Call
        {
            private readonly Battle battle;
            private readonly Battle? outer;

            public Call(Battle battle)
            {
                this.battle = battle;
                outer = running;
                running = battle;
                battle.depth++;
            }

            public void Dispose()
            {
                ExceptionDispatchInfo? waiting = battle.thrown;
                battle.thrown = null;
                battle.depth--;
                running = outer;
                waiting?.Throw();
            }
        }
    }
}
