using System;
using System.Collections.Generic;
using System.Text;

namespace Skirmish
{
    /// <summary>It may read the battle and call <see cref="Battle.Control"/>, and nothing else.</summary>
    public delegate void BattleListener(Battle battle, BattleEvent happening);

    /// <summary>What has just happened; <see cref="EventKind"/> says which members count. It lasts only for the call.</summary>
    public readonly unsafe ref struct BattleEvent
    {
        private readonly NativeBattleEvent* native;
        private readonly NameCache names;

        internal BattleEvent(NativeBattleEvent* native, NameCache names)
        {
            this.native = native;
            this.names = names;
        }

        public EventKind Kind => native->Kind;

        public int Unit => native->Unit;

        public int Other => native->Other;

        public int X => native->X;

        public int Y => native->Y;

        public long Amount => native->Amount;

        public long Value => native->Value;

        /// <summary>A battle makes each name's string once.</summary>
        public string Name => names.Get(native->Name);

        /// <summary>Each use makes a new string, which <see cref="Utf8Text"/> does not.</summary>
        public string Text => Native.Text(native->Text);

        public ReadOnlySpan<byte> Utf8Text => Native.Bytes(native->Text);
    }

    /// <summary>Goes by a name's bytes and not its address, since a summoned unit's is written over.</summary>
    internal sealed class NameCache
    {
        private readonly Dictionary<int, (byte[] Bytes, string Text)> known = new Dictionary<int, (byte[], string)>();

        internal unsafe string Get(byte* name)
        {
            ReadOnlySpan<byte> bytes = Native.Bytes(name);
            int key = 0;
            foreach (byte next in bytes) key = unchecked((key * 16777619) ^ next);
            for (; known.TryGetValue(key, out (byte[] Bytes, string Text) entry); key = unchecked(key + 1))
                if (bytes.SequenceEqual(entry.Bytes)) return entry.Text;
            string text = Encoding.UTF8.GetString(bytes);
            known.Add(key, (bytes.ToArray(), text));
            return text;
        }
    }
}
