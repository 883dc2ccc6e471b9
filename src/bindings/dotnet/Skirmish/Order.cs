// The hand-written halves of the structures that orders use.
using System;

namespace Skirmish
{
    /// <summary>Make one with the method of its kind, since in a default order the target is unit 0.</summary>
    public unsafe partial struct Order
    {
        public static Order Move(int x, int y) => new Order { Kind = OrderKind.Move, Target = Battle.None, X = x, Y = y };

        public static Order Combat(int target) => Of(OrderKind.Combat, Battle.None, target);

        /// <summary>With no target it aims by itself.</summary>
        public static Order Cast(int skill, int target = Battle.None, ReadOnlySpan<int> arguments = default)
        {
            Order order = Of(OrderKind.Cast, skill, target);
            arguments.CopyTo(new Span<int>(order.arguments, Native.SK_MAX_ARGUMENTS));
            order.ArgumentCount = arguments.Length;
            return order;
        }

        /// <summary>For a skill that aims at a cell.</summary>
        public static Order Cast(int skill, Cell cell, ReadOnlySpan<int> arguments = default)
        {
            Order order = Cast(skill, Battle.None, arguments);
            (order.X, order.Y) = (cell.X, cell.Y);
            return order;
        }

        public static Order Use(int item, int target = Battle.None) => Of(OrderKind.Use, item, target);

        public static Order Trade(int item, int target) => Of(OrderKind.Trade, item, target);

        public static Order Equip(int item) => Of(OrderKind.Equip, item);

        public static Order Unequip() => Of(OrderKind.Unequip, Battle.None);

        public static Order Drop(int item) => Of(OrderKind.Drop, item);

        public readonly int Argument(int index) => index >= 0 && index < Math.Min(ArgumentCount, Native.SK_MAX_ARGUMENTS)
            ? arguments[index]
            : throw new ArgumentOutOfRangeException(nameof(index));

        private static Order Of(OrderKind kind, int subject, int target = Battle.None) =>
            new Order { Kind = kind, Subject = subject, Target = target, X = Battle.None, Y = Battle.None };
    }

    public unsafe partial struct Refusal
    {
        /// <summary>Such as "needs 10 mana, has 4". Each use makes a new string.</summary>
        public readonly string Message
        {
            get
            {
                fixed (byte* text = message) return Native.Text(text);
            }
        }

        /// <summary>A few words of English for the reason, such as "out of range".</summary>
        public readonly string ReasonText => Native.Text(Native.sk_reason_text(Reason));
    }
}
