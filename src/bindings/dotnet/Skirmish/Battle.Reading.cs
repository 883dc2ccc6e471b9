// Reading a battle. Units, teams, stats and the like are indexes, and one that is out of range reads as 0 or None.
using System.Collections.Generic;
using static Skirmish.Native;

namespace Skirmish
{
    public sealed unsafe partial class Battle
    {
        public Outcome Outcome => (Outcome)Get(BattleFact.Outcome);

        public int Count(Sort sort) => sk_name_count(handle, sort);

        /// <summary>"" for <see cref="None"/>. A battle makes each name's string once.</summary>
        public string Name(Sort sort, int index) => names.Get(sk_name(handle, sort, index));

        /// <summary>The index, or <see cref="None"/>.</summary>
        public int Find(Sort sort, string name) => sk_name_find(handle, sort, name);

        public int Get(BattleFact fact) => sk_battle_get(handle, fact);

        /// <summary>The subject is the item, status or skill, for a fact that is about one.</summary>
        public int Get(int unit, UnitFact fact, int subject = 0) => sk_unit_get(handle, unit, fact, subject);

        public int Get(int skill, SkillFact fact) => sk_skill_get(handle, skill, fact);

        public int Get(int item, ItemFact fact) => sk_item_get(handle, item, fact);

        public int Get(int x, int y, CellFact fact) => sk_cell_get(handle, x, y, fact);

        /// <summary>With its modifiers.</summary>
        public int Stat(int unit, int stat) => sk_unit_stat(handle, unit, stat);

        /// <summary>In lowest terms, or null if it has not been recorded yet.</summary>
        public (long Numerator, long Denominator)? Measure(int measure)
        {
            long numerator, denominator;
            if (!sk_measure_get(handle, measure, &numerator, &denominator)) return null;
            return (numerator, denominator);
        }

        /// <summary>Where in the script the battle stands, innermost first.</summary>
        public IReadOnlyList<Place> Places()
        {
            var places = new List<Place>();
            NativePlace place;
            while (sk_battle_place(handle, places.Count, &place)) places.Add(new Place(place));
            return places;
        }
    }
}
