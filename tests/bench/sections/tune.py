"""Tuning six numbers of 20 values each, for two goals, on brawl"""
import json
import sys

from harness import HERE, measure, report

RANGES = ["paladin.hp=120..215:5", "duelist.atk=5..24", "wizard.mag=7..26", "warlord.def=0..19", "vampire.hp=80..175:5",
          "shaman.mag=2..21"]
WINS, ROUNDS = (0.58, 0.62), (11, 12)
SEEDS = range(1, 4)


def run(bench):
    brawl = HERE / "brawl.skill"
    flags = [word for varied in RANGES for word in ("--vary", varied)]
    flags += ["--goal", "wins.dawn={}..{}".format(*WINS), "--goal", "rounds={}..{}".format(*ROUNDS)]
    answers = [json.loads(measure([bench.skirmish, "tune", brawl, *flags, "--seed", seed, "--json"]).output) for seed in SEEDS]
    for answer in answers:
        settings = [f"--set={name}={value}" for name, value in answer["settings"].items()]
        check = json.loads(measure([*bench.sim(brawl, 200_000, 2), "--seed", 1000, *settings]).output)
        if not (WINS[0] <= check["outcome"]["wins"]["dawn"] <= WINS[1] and ROUNDS[0] <= check["rounds"]["mean"] <= ROUNDS[1]):
            sys.exit(f"sim does not bear out {' '.join(settings)}")
    most = max(answer["battles"] for answer in answers)
    report(f"battles in all, the most of {len(SEEDS)} seeds", f"{most:,}", "< 2 million", most < 2_000_000)
    print("  A separate sim bears out each answer.")
