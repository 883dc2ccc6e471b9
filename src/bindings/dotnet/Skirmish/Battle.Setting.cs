// Setting a battle's state: before the first Advance, or while an order is awaited. These raise no events, and a value
// that the rules forbid throws and changes nothing.
using static Skirmish.Native;

namespace Skirmish
{
    public sealed unsafe partial class Battle
    {
        public void SetStat(int unit, int stat, int value)
        {
            using (Run()) Settle(sk_unit_set_stat(handle, unit, stat, value));
        }

        /// <summary>Takes what <see cref="Get(int, UnitFact, int)"/> gives.</summary>
        public void Set(int unit, UnitFact fact, int value, int subject = 0)
        {
            using (Run()) Settle(sk_unit_set(handle, unit, fact, subject, value));
        }

        public void Place(int unit, Cell cell)
        {
            using (Run()) Settle(sk_unit_place(handle, unit, cell.X, cell.Y));
        }

        public void SetPile(int unit, int pile, int subject, int copies)
        {
            using (Run()) Settle(sk_pile_set(handle, unit, pile, subject, copies));
        }

        public void SetVariable(int variable, int value)
        {
            using (Run()) Settle(sk_variable_set(handle, variable, value));
        }

        private void Settle(Status status)
        {
            byte* cause = sk_battle_error(handle);
            if (status == Status.ErrorArgument && *cause != 0) throw new SkirmishException(status, Text(cause));
            Conclude(status);
        }
    }
}
