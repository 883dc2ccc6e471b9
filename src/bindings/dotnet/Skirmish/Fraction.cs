namespace Skirmish
{
    /// <summary>A script's value. For what is no number, the numerator is its index and the denominator is 1.</summary>
    public partial struct Fraction
    {
        public Fraction(long numerator, long denominator = 1) => (Numerator, Denominator) = (numerator, denominator);

        public static implicit operator Fraction(long whole) => new Fraction(whole);

        public override readonly string ToString() => Denominator == 1 ? $"{Numerator}" : $"{Numerator}/{Denominator}";
    }
}
