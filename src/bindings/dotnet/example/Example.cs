// Takes over the first team, holds its ground and shows the hits, as examples/embed/minimal.c does:
// `dotnet run mirror.skb`.
using System;
using System.IO;
using Skirmish;

const int OurTeam = 0;

using var program = new SkirmishProgram(File.ReadAllBytes(args[0]));
using Battle battle = program.NewBattle(seed: 7);
battle.Happened += Show;
battle.Control(OurTeam);
while (battle.Advance() == Status.NeedsOrder) TakeTurn(battle);

static void Show(Battle battle, BattleEvent happening)
{
    if (happening.Kind == EventKind.Damage)
        Console.WriteLine($"{battle.Name(Sort.Unit, happening.Unit)} loses {happening.Amount} hp");
    if (happening.Kind == EventKind.FightEnd)
        Console.WriteLine($"winner: {(happening.Name == "" ? "nobody" : happening.Name)}");
}

// A game would show the legal orders and wait for a click. This one attacks the first enemy that it can.
static void TakeTurn(Battle battle)
{
    for (int unit = 0; unit < battle.Count(Sort.Unit); unit++)
        if (battle.Get(unit, UnitFact.Team) != OurTeam && battle.TryGive(Order.Combat(unit), out _)) return;
    battle.EndTurn();
}
