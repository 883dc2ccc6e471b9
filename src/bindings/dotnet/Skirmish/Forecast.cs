using System;
using static Skirmish.Native;

namespace Skirmish
{
    /// <summary>What an order is likely to do, over every way the dice can fall. Keep one for as long as its battle.</summary>
    public sealed unsafe class Forecast : IDisposable
    {
        private readonly ForecastHandle handle;

        /// <summary>It serves this battle and its clones.</summary>
        public Forecast(Battle battle)
        {
            Require(sk_forecast_new(battle.Idle, out handle));
            handle.Retain(battle.Idle);
        }

        /// <summary>The chance that the latest order runs into a run-time error.</summary>
        public double ErrorChance => sk_forecast_error(handle);

        /// <summary>How a unit would stand after the latest order.</summary>
        public UnitForecast this[int unit]
        {
            get
            {
                UnitForecast* found = sk_forecast_unit(handle, unit);
                UnitForecast copy = found != null ? *found : throw new ArgumentOutOfRangeException(nameof(unit));
                GC.KeepAlive(handle);
                return copy;
            }
        }

        /// <summary>Gives Ok; Refused if the order is not legal; or ErrorLimit past the budget, where 0 is the usual one.</summary>
        public Status WorkOut(Battle battle, Order order, long maxStates = 0)
        {
            BattleHandle idle = battle.Idle;
            using var call = new Battle.Call(battle);
            Status status = sk_forecast_order(handle, idle, &order, maxStates);
            if (status != Status.Refused && status != Status.ErrorLimit) Require(status);
            return status;
        }

        public void Dispose() => handle.Dispose();
    }
}
