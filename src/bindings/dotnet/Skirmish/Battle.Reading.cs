// Reading a battle. Units, teams, stats and the like are indexes, and one that is out of range reads as 0 or None.
using System;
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
        public int Stat(int unit, int stat)
        {
            using (new Call(this)) return sk_unit_stat(handle, unit, stat);
        }

        /// <summary>Without them.</summary>
        public int BaseStat(int unit, int stat) => sk_unit_base(handle, unit, stat);

        /// <summary>How many copies of the subject are in a unit's pile.</summary>
        public int Pile(int unit, int pile, int subject) => sk_pile_get(handle, unit, pile, subject);

        public int Variable(int variable) => sk_variable_get(handle, variable);

        /// <summary>The team that names its side.</summary>
        public int Side(int team) => sk_team_side(handle, team);

        /// <summary>Returns how many turns are still to come in this round, and writes as many of their units as fit.</summary>
        public int Turns(Span<int> units)
        {
            fixed (int* first = units) return sk_turns(handle, first, units.Length);
        }

        /// <summary>In lowest terms, or null if it has not been recorded yet.</summary>
        public Fraction? Measure(int measure)
        {
            Fraction value;
            return sk_measure_get(handle, measure, &value.Numerator, &value.Denominator) ? value : (Fraction?)null;
        }

        /// <summary>What a stat, a pile or a variable holds.</summary>
        public ValueKind KindOf(Sort sort, int index) => sk_type_of(handle, sort, index);

        /// <summary>A value as <c>say</c> would put it.</summary>
        public string ValueText(ValueKind kind, int value) => Text(sk_value_text(handle, kind, value));

        public string About(Sort sort, int index) => names.Get(sk_about(handle, sort, index));

        /// <summary>Such as "Iron Axe".</summary>
        public string DisplayName(Sort sort, int index)
        {
            nuint size = sk_display_name(handle, sort, index, null, 0) + 1;
            fixed (byte* text = new byte[size])
            {
                _ = sk_display_name(handle, sort, index, text, size);
                return Text(text);
            }
        }

        public bool HasTag(Sort sort, int index, int tag) => sk_has_tag(handle, sort, index, tag);

        /// <summary>The value that it declares or inherits, if any.</summary>
        public int? DeclaredStat(Sort sort, int index, int stat)
        {
            int value;
            return sk_declared_stat(handle, sort, index, stat, &value) ? value : (int?)null;
        }

        public ValueKind Parameter(int skill, int parameter) => sk_skill_parameter(handle, skill, parameter);

        /// <summary>What the unit would pay now from a pool, which is a stat.</summary>
        public int Cost(int unit, int skill, int pool, int target = None)
        {
            using (new Call(this)) return sk_skill_cost(handle, unit, skill, target, pool);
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
