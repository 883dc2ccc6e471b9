// player.c, through the NuGet package.
using System;
using System.Globalization;
using System.IO;
using Skirmish;

using var output = new StreamWriter(Console.OpenStandardOutput());
while (Console.ReadLine()?.Split(' ') is [var file, var encounter, var seed, var decisions, var heard, var save])
{
    using var program = new SkirmishProgram(File.ReadAllBytes(file));
    using Battle battle = program.NewBattle(ulong.Parse(seed, CultureInfo.InvariantCulture), encounter);
    if (heard == "1")
        battle.Happened += (_, it) =>
            output.WriteLine($"{(int)it.Kind} {it.Unit} {it.Other} {it.X} {it.Y} {it.Amount} {it.Value} {it.Name}|{it.Text}");
    if (save != "-") battle.Restore(Convert.FromHexString(save));
    try
    {
        output.WriteLine($"= {Play(battle, int.Parse(decisions, CultureInfo.InvariantCulture))}");
    }
    catch (SkirmishException error)
    {
        output.WriteLine($"= error {error.Message}");
    }
}

static string Play(Battle battle, int decisions)
{
    if (battle.Count(Sort.Team) > 0) battle.Control(0, decisions > 0);
    while (battle.Advance() == Status.NeedsOrder && decisions-- > 0)
    {
        Order[] orders = battle.Orders();
        int choice = (battle.Get(BattleFact.Round) * 31 + battle.Get(BattleFact.ActiveUnit) * 7) % (orders.Length + 1);
        if (choice < orders.Length) battle.TryGive(orders[choice], out _);
        else battle.EndTurn();
    }
    return Convert.ToHexString(battle.Save()).ToLowerInvariant();
}
