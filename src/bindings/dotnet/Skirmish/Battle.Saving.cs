// Copies and saves of a battle.
using System;
using static Skirmish.Native;

namespace Skirmish
{
    public sealed unsafe partial class Battle
    {
        private delegate nuint Writer(BattleHandle battle, void* bytes, nuint capacity);

        /// <summary>A copy, without the listeners.</summary>
        public Battle Clone()
        {
            Require(sk_battle_new(program, Get(BattleFact.Encounter), 0, out BattleHandle blank));
            var copy = new Battle(program, blank);
            CopyTo(copy);
            return copy;
        }

        /// <summary>Writes over another battle of the same encounter, and allocates nothing.</summary>
        public void CopyTo(Battle other) => Require(sk_battle_clone(other.Idle, Idle));

        /// <summary>Bytes that <see cref="Restore"/> takes on any platform, for the same encounter of the same bytecode.</summary>
        public byte[] Save() => Written(sk_battle_save, "A battle that has stopped on an error has no save.");

        public void Restore(ReadOnlySpan<byte> save)
        {
            NativeErrorText error = default;
            fixed (byte* bytes = save) Require(sk_battle_restore(Idle, bytes, (nuint)save.Length, &error), &error);
        }

        private byte[] Written(Writer write, string otherwise)
        {
            var result = new byte[write(Idle, null, 0)];
            if (result.Length == 0) throw new InvalidOperationException(otherwise);
            fixed (byte* bytes = result) write(handle, bytes, (nuint)result.Length);
            return result;
        }
    }
}
