using System;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>A fight made up as the game runs, from whatever the program holds. A call that throws changes nothing.</summary>
    public sealed unsafe class Setup : IDisposable
    {
        private readonly ProgramHandle program;
        private readonly SetupHandle handle;

        internal Setup(ProgramHandle program, int encounter)
        {
            Require(sk_setup_new(program, encounter, out handle));
            handle.Retain(program);
            this.program = program;
        }

        private delegate Status Change(NativeErrorText* error);

        /// <summary>Open ground, in place of any map.</summary>
        public Setup Map(int width, int height) => Edit(error => sk_setup_map(handle, width, height, error));

        public Setup Terrain(Cell cell, string terrain) =>
            Edit(error => sk_setup_terrain(handle, cell.X, cell.Y, terrain, error));

        /// <summary>Places a class or unit, making its team if need be. Units are numbered in the order placed.</summary>
        public Setup Unit(string team, string declaration, Cell cell = default, string? name = null) =>
            Edit(error => sk_setup_unit(handle, team, declaration, name, cell.X, cell.Y, error));

        /// <summary>The same for a unit that starts on the bench.</summary>
        public Setup Reserve(string team, string declaration, string? name = null) =>
            Edit(error => sk_setup_reserve(handle, team, declaration, name, error));

        /// <summary>Makes a placed unit another class or unit.</summary>
        public Setup Swap(string name, string declaration) => Edit(error => sk_setup_swap(handle, name, declaration, error));

        public Setup Remove(string name) => Edit(error => sk_setup_remove(handle, name, error));

        /// <summary>Puts a team on another's side.</summary>
        public Setup Side(string team, string side) => Edit(error => sk_setup_side(handle, team, side, error));

        public Setup Limits(int? rounds = null, int? summons = null) =>
            Edit(error => sk_setup_limits(handle, rounds ?? SK_NONE, summons ?? SK_NONE, error));

        public Battle NewBattle(ulong seed)
        {
            Require(sk_battle_from_setup(handle, seed, out BattleHandle battle));
            return new Battle(program, battle);
        }

        /// <summary>Its battles may outlast it.</summary>
        public void Dispose() => handle.Dispose();

        private Setup Edit(Change change)
        {
            NativeErrorText error = default;
            Require(change(&error), &error);
            return this;
        }
    }
}
