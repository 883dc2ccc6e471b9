// Copies and saves of a battle.
using System;
using System.Collections.Generic;
using static Skirmish.Native;

namespace Skirmish
{
    public sealed unsafe partial class Battle
    {
        private delegate nuint Writer(BattleHandle battle, void* bytes, nuint capacity);

        /// <summary>A copy, with the host funcs but not the listeners.</summary>
        public Battle Clone()
        {
            Require(sk_battle_copy(Idle, out BattleHandle copy));
            return new Battle(program, copy) { functions = new Dictionary<int, HostFunction?>(functions) };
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

        /// <summary>A save by names, which <see cref="SkirmishProgram.Resume"/> takes even after the script has been edited.</summary>
        public byte[] Checkpoint() => Written(sk_battle_checkpoint, "A checkpoint is taken while an order or a decision is awaited.");

        private byte[] Written(Writer write, string otherwise)
        {
            using Call call = Run();
            var result = new byte[write(handle, null, 0)];
            if (result.Length == 0) throw new InvalidOperationException(otherwise);
            fixed (byte* bytes = result) write(handle, bytes, (nuint)result.Length);
            return result;
        }
    }
}
