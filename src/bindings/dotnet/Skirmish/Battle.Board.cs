// Questions about the board, which a callback may not ask. Each list returns how many there are, and writes as many as fit.
using System;
using static Skirmish.Native;

namespace Skirmish
{
    public partial struct Cell
    {
        public Cell(int x, int y) => (X, Y) = (x, y);
    }

    public sealed unsafe partial class Battle
    {
        /// <summary>The other cells on which a move could end now.</summary>
        public int Reach(int unit, Span<Cell> cells)
        {
            using (Run())
                fixed (Cell* first = cells) return sk_unit_reach(handle, unit, first, cells.Length);
        }

        /// <summary>The cells that a move would enter; none if it cannot end there.</summary>
        public int Path(int unit, Cell to, Span<Cell> cells)
        {
            using (Run())
                fixed (Cell* first = cells) return sk_unit_path(handle, unit, to.X, to.Y, first, cells.Length);
        }

        /// <summary>The units that the skill aims at and has in range, whatever it costs.</summary>
        public int Targets(int unit, int skill, Span<int> units)
        {
            using (Run())
                fixed (int* first = units) return sk_skill_targets(handle, unit, skill, first, units.Length);
        }

        public int CellsInRange(int unit, int skill, Span<Cell> cells)
        {
            using (Run())
                fixed (Cell* first = cells) return sk_skill_cells(handle, unit, skill, first, cells.Length);
        }

        /// <summary><see cref="None"/> off the map.</summary>
        public int Distance(Cell from, Cell to) => sk_distance(Idle, from, to);

        public bool InSight(Cell from, Cell to) => sk_in_sight(Idle, from, to);
    }
}
