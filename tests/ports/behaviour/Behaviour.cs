// The NuGet package's own habits. That it plays as the C library does is test_everywhere.py's to show.
// Each public method is a test, and is named on the command line.
using System;
using System.IO;
using Skirmish;

internal static class Behaviour
{
    private const int Knight = 0, Ogre = 1;
    private static readonly byte[] Bytecode = File.ReadAllBytes("rules.skb");

    private static void Main(string[] names) => typeof(Behaviour).GetMethod(names[0])!.Invoke(null, null);

    private static void Equal<T>(T actual, T wanted)
    {
        if (!Equals(actual, wanted)) throw new InvalidOperationException($"got {actual}, wanted {wanted}");
    }

    private static T Throws<T>(Action action) where T : Exception
    {
        try { action(); } catch (T exception) { return exception; }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    // The program is disposed at once, so every test also shows that a battle keeps it alive.
    private static Battle Waiting(string encounter = "duel", string file = "rules.skb")
    {
        using var program = new SkirmishProgram(File.ReadAllBytes(file));
        Battle battle = program.NewBattle(1, encounter);
        battle.Control(0);
        Equal(battle.Advance(), Status.NeedsOrder);
        return battle;
    }

    private static Order Cast(Battle battle, string skill, params int[] arguments) =>
        Order.Cast(battle.Find(Sort.Skill, skill), Ogre, arguments);

    public static void ABattleIsRead()
    {
        using Battle battle = Waiting();
        Equal((battle.Name(Sort.Unit, Ogre), battle.Outcome), ("ogre", Outcome.Fighting));
        Equal(battle.Stat(Knight, battle.Find(Sort.Stat, "mana")), 4);
        Equal(battle.Name(Sort.Item, battle.Find(Sort.Item, "élixir")), "élixir");
        Equal(battle.Find(Sort.Unit, "nobody"), Battle.None);
    }

    public static void AnOrderIsRefusedWithAReasonOrCarriedOut()
    {
        using Battle battle = Waiting();
        Equal(battle.IsLegal(Cast(battle, "bolt"), out Refusal refusal), false);
        Equal((refusal.Reason, refusal.Message), (Reason.Cost, "needs 5 mana, has 4"));
        Throws<ArgumentException>(() => Cast(battle, "smite", new int[9]));
        Equal(battle.TryGive(Cast(battle, "smite", 7), out _), true);
        Equal(battle.Get(Ogre, UnitFact.Hp), 17);
    }

    public static void AForecastAndTheHostsOwnDiceAgreeOnADie()
    {
        using Battle battle = Waiting();
        using var forecast = new Forecast(battle);
        Equal(forecast.WorkOut(battle, Cast(battle, "slash")), Status.Ok);
        Equal((Math.Round(forecast[Ogre].MeanDamage, 9), forecast[Ogre].MostDamage), (3.5, 6));
        battle.AskDraws();
        battle.TryGive(Cast(battle, "slash"), out _);
        Equal(battle.PendingDraw?.Second, 6);
        battle.Answer(5);
        battle.Advance();
        Equal(battle.Get(Ogre, UnitFact.Hp), 19);
    }

    public static void ACloneGoesItsOwnWay()
    {
        Battle battle = Waiting();
        using Battle copy = battle.Clone();
        copy.Control(0, false);
        Equal(copy.Advance(), Status.Finished);
        Equal(copy.Measure(0), new Fraction(1, 3));
        Equal(battle.Measure(0), null);
        battle.Dispose();
        Throws<ObjectDisposedException>(() => battle.Advance());
    }

    public static void BadBytesAndAScriptThatGoesWrongThrow()
    {
        Equal(Throws<SkirmishException>(() => _ = new SkirmishProgram(Bytecode.AsSpan(0, 100))).Message.Contains("cut short"), true);
        Equal(Throws<SkirmishException>(() => Waiting().Restore(Array.Empty<byte>())).Status, Status.ErrorFormat);
        Throws<ArgumentException>(() => Waiting("missing"));
        SkirmishException error = Throws<SkirmishException>(() => Waiting("broken"));
        Equal((error.Message, error.Places[0].Text), ("division by zero", "  measure bad = 1 / (knight.hp - 20)"));
    }

    public static void AListenerCannotBreakItsBattle()
    {
        using Battle battle = Waiting();
        BattleListener meddler = (heard, _) => heard.Restart(2);
        battle.Happened += meddler;
        Throws<InvalidOperationException>(() => battle.TryGive(Cast(battle, "slash"), out _));
        battle.Happened -= meddler;
        battle.Control(0, false);
        Equal(battle.Advance(), Status.Finished);
    }

    public static void ASetupMakesAFightUpOnABoardThatCanBeAskedAbout()
    {
        using var program = new SkirmishProgram(Bytecode);
        Setup setup = program.NewSetup().Map(5, 1).Unit("a", "knight", new Cell(0, 0), "zoë").Unit("b", "ogre", new Cell(4, 0));
        Equal(Throws<SkirmishException>(() => setup.Unit("b", "dragon", new Cell(2, 0))).Message.Contains("dragon"), true);
        using Battle battle = setup.Limits(rounds: 3).NewBattle(1);
        setup.Dispose();
        battle.Set(Knight, UnitFact.Hp, 9);
        battle.Place(Knight, new Cell(1, 0));
        Throws<SkirmishException>(() => battle.Place(Knight, new Cell(4, 0)));
        battle.Control(0);
        battle.Advance();
        Span<Cell> cells = stackalloc Cell[4];
        Equal((battle.Name(Sort.Unit, Knight), battle.Get(Knight, UnitFact.Hp), battle.Reach(Knight, cells)), ("zoë", 9, 3));
        Equal((battle.Path(Knight, new Cell(3, 0), cells), cells[0]), (2, new Cell(2, 0)));
        Equal(battle.Distance(new Cell(1, 0), new Cell(4, 0)), 3);
    }

    public static void ATooltipCanBeDrawn()
    {
        using Battle battle = Waiting();
        int slash = battle.Find(Sort.Skill, "slash");
        Equal((battle.About(Sort.Skill, slash), battle.DisplayName(Sort.Skill, slash)), ("A quick cut.", "Slash"));
        Equal(battle.HasTag(Sort.Class, battle.Find(Sort.Class, "knight"), battle.Find(Sort.Tag, "steel")), true);
        Equal(battle.Cost(Knight, battle.Find(Sort.Skill, "bolt"), battle.Find(Sort.Stat, "mana")), 5);
    }

    public static void ACheckpointIsResumed()
    {
        using Battle battle = Waiting();
        battle.SetStat(Knight, battle.Find(Sort.Stat, "mana"), 1);
        using var program = new SkirmishProgram(Bytecode);
        using Battle resumed = program.Resume(battle.Checkpoint());
        Equal((resumed.Advance(), resumed.Stat(Knight, resumed.Find(Sort.Stat, "mana"))), (Status.NeedsOrder, 1));
    }

    public static void AHostFuncIsAnsweredInACloneAndInAForecastToo()
    {
        using Battle battle = Waiting(file: "choices.skb");
        using var forecast = new Forecast(battle);
        int Least(Battle of) => forecast.WorkOut(of, Cast(of, "strike")) == Status.Ok ? forecast[Ogre].LeastDamage : -1;
        Equal(Least(battle), 3);
        battle.Bind("bonus", (view, values) => new Fraction(view.Get((int)values[0].Numerator, UnitFact.Hp), values[1].Numerator));
        battle.SetVariable(battle.Find(Sort.Variable, "tide"), 2);
        Equal((Least(battle), Least(battle.Clone())), (12, 12));
        battle.Bind("bonus", (_, _) => null);
        Equal(Least(battle), 4);
        battle.Bind("bonus", (_, _) => throw new FormatException());
        Throws<FormatException>(() => battle.TryGive(Cast(battle, "strike"), out _));
    }

    public static void ADecisionIsMade()
    {
        using Battle battle = Waiting(file: "choices.skb");
        battle.AskDecisions();
        battle.TryGive(Cast(battle, "either"), out _);
        Equal((battle.Advance(), battle.PendingDecision?.OptionCount), (Status.NeedsDecision, 2));
        battle.Decide(1);
        battle.Advance();
        Equal(battle.Get(Ogre, UnitFact.Hp), 14);
    }

    public static void ForgottenBattlesAreFinalised()
    {
        for (int i = 0; i < 200; i++) _ = new Forecast(Waiting().Clone());
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(Waiting().Count(Sort.Unit), 2);
    }

    public static void EventsAndOrdersMakeNoGarbage()
    {
        using Battle battle = Waiting();
        int letters = 0;
        battle.Happened += (heard, it) => letters += it.Name.Length + it.Utf8Text.Length + heard.Name(Sort.Unit, it.Unit).Length;
        Order slash = Cast(battle, "slash");
        var orders = new Order[64];
        long PlayMany()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (ulong seed = 0; seed < 100; seed++)
                for (battle.Restart(seed); battle.Advance() == Status.NeedsOrder;)
                    if (battle.Orders(orders) == 0 || !battle.TryGive(slash, out _)) battle.EndTurn();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        PlayMany();
        Equal((PlayMany(), letters > 10000), (0L, true));
    }
}
