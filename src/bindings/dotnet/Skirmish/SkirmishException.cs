using System;
using System.Collections.Generic;

namespace Skirmish
{
    /// <summary>A call that the library could not carry out, or a script that went wrong.</summary>
    public sealed class SkirmishException : Exception
    {
        internal SkirmishException(Status status, string message, IReadOnlyList<Place>? places = null) : base(message)
        {
            Status = status;
            Places = places ?? Array.Empty<Place>();
        }

        public Status Status { get; }

        /// <summary>Where the script stood, innermost first. Stripped bytecode has none.</summary>
        public IReadOnlyList<Place> Places { get; }
    }

    /// <summary>A step of a script.</summary>
    public sealed class Place
    {
        internal unsafe Place(in NativePlace place)
        {
            File = Native.Text(place.File);
            Within = Native.Text(place.Within);
            Line = place.Line;
            Column = place.Column;
            Length = place.Length;
            Text = Native.Text(place.Text, (byte)'\n');
        }

        public string File { get; }

        /// <summary>Such as "skill fireball".</summary>
        public string Within { get; }

        public int Line { get; }

        public int Column { get; }

        /// <summary>In bytes of UTF-8.</summary>
        public int Length { get; }

        /// <summary>The whole line.</summary>
        public string Text { get; }

        public override string ToString() => $"{File}:{Line}:{Column}, in {Within}";
    }
}
