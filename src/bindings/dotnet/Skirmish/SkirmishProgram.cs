using System;
using System.Collections.Generic;
using System.Linq;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>Loaded bytecode, from which battles are made. It may serve many threads.</summary>
    public sealed unsafe class SkirmishProgram : IDisposable
    {
        private readonly ProgramHandle handle;

        /// <summary>Verifies and loads the contents of a .skb file.</summary>
        public SkirmishProgram(ReadOnlySpan<byte> bytecode)
        {
            NativeErrorText error = default;
            fixed (byte* bytes = bytecode)
                Require(sk_program_load(bytes, (nuint)bytecode.Length, null, out handle, &error), &error);
            Encounters = Enumerable.Range(0, sk_encounter_count(handle)).Select(EncounterName).ToArray();
        }

        /// <summary>The release of the native library.</summary>
        public static string Version => Text(sk_version());

        public IReadOnlyList<string> Encounters { get; }

        /// <summary>Places an encounter's units: unless it is named, the only one, or else "main".</summary>
        public Battle NewBattle(ulong seed, string? encounter = null)
        {
            Require(sk_battle_new(handle, Find(encounter), seed, out BattleHandle battle));
            return new Battle(handle, battle);
        }

        /// <summary>A copy of an encounter's setup, or with no name an empty one, whose steps are one fight.</summary>
        public Setup NewSetup(string? encounter = null) => new Setup(handle, encounter == null ? SK_NONE : Find(encounter));

        /// <summary>Makes a battle from a checkpoint, under this program or any later edit of it.</summary>
        public Battle Resume(ReadOnlySpan<byte> checkpoint)
        {
            NativeErrorText error = default;
            fixed (byte* bytes = checkpoint)
            {
                Require(sk_battle_resume(handle, bytes, (nuint)checkpoint.Length, out BattleHandle battle, &error), &error);
                return new Battle(handle, battle);
            }
        }

        /// <summary>Its battles may outlast it.</summary>
        public void Dispose() => handle.Dispose();

        private string EncounterName(int encounter) => Text(sk_encounter_name(handle, encounter));

        private int Find(string? encounter)
        {
            int index = sk_encounter_find(handle, encounter);
            if (index != SK_NONE) return index;
            throw new ArgumentException(
                $"There is no encounter named \"{encounter ?? "main"}\"; there are: {string.Join(", ", Encounters)}.",
                nameof(encounter));
        }
    }
}
