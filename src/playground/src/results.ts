// The four views of a project, each worked out in a worker whenever the project changes.
import type { CommandResult, OddsReport, SimReport } from "../skirmish/tools.js";
import { byId, element, make, messageOf, offerChoices } from "./elements.js";
import { clearFrames, showPage } from "./frames.js";
import { Game } from "./game.js";
import type { Place } from "./language.js";
import { isScript, type Project } from "./project.js";
import { Remote, Stopped } from "./remote.js";

const VIEWS = ["odds", "replay", "play", "tests"] as const;
type View = (typeof VIEWS)[number];

/** A run that is this young may finish after an edit, since that is quicker than starting another worker. */
const PATIENCE = 300;
const PAGE = "page.html";

/** From the quickest to the best. Each is shown as it comes, and exact odds end the list. */
const ANALYSES = [
  { doing: "Working out the odds…", words: ["odds", "--max-states=20000"] },
  { doing: "Simulating…", words: ["sim", "--runs=500"] },
  { doing: "Trying for exact odds…", words: ["odds", "--max-states=300000"] },
  { doing: "Simulating more…", words: ["sim", "--runs=10000"] },
];

const seed = byId("seed", HTMLInputElement);
const team = byId("team", HTMLSelectElement);
const pageOf = ({ files }: CommandResult) => files[PAGE] && new TextDecoder().decode(files[PAGE]);

function headline(report: OddsReport | SimReport): Node | string {
  const rates = Object.entries(report.outcome?.wins ?? {}).map(([name, share]) => `${name} ${(100 * share).toFixed(1)}%`);
  const method = "runs" in report ? `in ${report.runs.toLocaleString("en")} battles` : "exactly";
  return rates.length === 0 ? "" : make("span", {}, `Wins: ${rates.join(", ")} `, make("small", { className: "muted" }, method));
}

export class Results {
  readonly #runner = new Remote();
  readonly #game = new Game(() => { this.refresh(); });
  #project: Project | undefined;
  #view: View = "odds";
  /** When the run under way began. */
  #began: number | undefined;
  #isOutdated = false;
  #isUnwanted = false;
  #timer = 0;
  /** The project whose win rates are showing. */
  #analysed = "";

  constructor(readonly goTo: (file: string, place: Place) => void) {
    for (const view of VIEWS) element(view).onclick = () => { this.#select(view); };
    element("stop").onclick = () => {
      this.#isOutdated = false;
      this.#abandon();
    };
    element("again").onclick = () => { this.refresh(); };
    element("reroll").onclick = () => {
      seed.valueAsNumber = Math.floor(Math.random() * 1e6);
      this.restart();
    };
    seed.onchange = team.onchange = () => { this.restart(); };
  }

  open(project: Project): void {
    this.#project = project;
    this.#game.restart();
    team.replaceChildren();
    element("headline").replaceChildren();
    this.#analysed = "";
    clearFrames();
    this.#select(this.#view);
  }

  restart(): void {
    this.#game.restart();
    this.refresh();
  }

  refresh(): void {
    this.#isOutdated = true;
    if (this.#began === undefined) void this.#work();
    else this.#timer ||= setTimeout(() => { this.#abandon(); }, this.#began + PATIENCE - performance.now());
  }

  #abandon(): void {
    this.#isUnwanted = true;
    if (this.#runner.isBusy) this.#runner.stop();
  }

  #select(view: View): void {
    this.#view = view;
    for (const each of VIEWS) element(each).ariaPressed = String(each === view);
    element("dice").hidden = view !== "replay" && view !== "play";
    element("commanding").hidden = view !== "play";
    element("orders").hidden = true;
    this.refresh();
  }

  async #work(): Promise<void> {
    let ending = "";
    while (this.#isOutdated && this.#project) {
      this.#isOutdated = this.#isUnwanted = false;
      this.#began = performance.now();
      ending = "";
      try {
        await this.#run({ ...this.#project, files: { ...this.#project.files } }, this.#view);
      } catch (error) {
        if (error instanceof Stopped) ending = "Stopped.";
        else this.#fail(messageOf(error));
      }
      clearTimeout(this.#timer);
      this.#timer = 0;
    }
    this.#began = undefined;
    const hadFocus = document.activeElement === element("stop");
    element("status").textContent = ending;
    element("stop").hidden = true;
    element("again").hidden = !ending;
    if (hadFocus) element(ending ? "again" : this.#view).focus();
  }

  /** Comes before each call to the worker. */
  #say(doing: string): void {
    if (this.#isUnwanted) throw new Stopped();
    element("status").textContent = doing;
    element("stop").hidden = false;
    element("again").hidden = true;
  }

  /** Shows what a command printed, with each place in a script as a link to it. */
  #print(text: string): void {
    const output = element("output");
    output.hidden = !text.trim();
    const parts = text.trim().replace(/^skirmish: /gm, "")
      .split(/(^ +\d* \| .*|\S+\.(?:skill|csv|tsv):\d+(?::\d+)?|^ *(?:ok|FAIL\w*|error)\b)/m);
    output.replaceChildren(...parts.map((part, index) => {
      if (index % 2 === 0) return part;
      // A quoted line that wrapped would part from the marks under it.
      if (part.includes(" | ")) return make("span", { className: "excerpt" }, part);
      const [file = "", line, column = 1] = part.split(":");
      if (!line) return make("b", { className: part.endsWith("ok") ? "passed" : "error" }, part);
      const onclick = () => {
        this.goTo(file, { line: Number(line) - 1, character: Number(column) - 1 });
        return false;
      };
      return make("a", { href: "#editor", onclick }, part);
    }));
  }

  /** What was showing stays, faded, since most errors last only until the next key. */
  #fail(text: string): void {
    this.#print(text);
    document.body.classList.add("stale");
  }

  #succeed(text: string): void {
    this.#print(text);
    document.body.classList.remove("stale");
  }

  async #run(project: Project, view: View): Promise<void> {
    this.#say("Compiling…");
    const { encounters, errors } = await this.#runner.call("survey", project);
    project.encounter = [project.encounter, "main"].find((name) => encounters?.includes(name ?? "")) ?? encounters?.[0];
    if (encounters) offerChoices(byId("encounter", HTMLSelectElement), encounters, project.encounter ?? "");
    if (view === "tests") await this.#test(project);
    if (!encounters) {
      if (view !== "tests") this.#fail(errors);
    } else if (project.encounter === undefined) {
      if (view === "tests") return;
      clearFrames();
      this.#fail(`${project.main} has no encounter to play. Add one:\n\nencounter duel {\n  team red { fighter }\n  team blue { archer }\n}`);
    } else {
      if (view === "replay") await this.#replay(project);
      if (view === "play") await this.#play(project);
      await this.#analyse(project, view === "odds");
    }
  }

  #command({ main, encounter = "", files }: Project, ...words: string[]): Promise<CommandResult> {
    return this.#runner.call("command", [...words, "--quiet", "--", main, encounter], files);
  }

  /** The win rates are beside the slider whatever the view. */
  async #analyse(project: Project, isShown: boolean): Promise<void> {
    const key = JSON.stringify(project);
    if (!isShown && (key === this.#analysed || this.#isOutdated)) return;
    for (const [index, { doing, words }] of ANALYSES.entries()) {
      if (index > 1) await this.#yieldToEdits();
      this.#say(doing);
      const result = await this.#command(project, ...words, "--json", ...(isShown ? [`--html=${PAGE}`] : []));
      const isExact = words[0] === "odds";
      if (!result.stdout) {
        if (isExact) continue;
        if (isShown) this.#fail(result.stderr);
        element("headline").replaceChildren();
        return;
      }
      if (isShown) {
        await showPage("The balance report", pageOf(result) ?? "");
        this.#succeed(result.stderr);
      }
      element("headline").replaceChildren(headline(JSON.parse(result.stdout) as OddsReport));
      this.#analysed = key;
      if (isExact || !isShown) return;
    }
  }

  /** A long run waits for a pause in the typing. */
  async #yieldToEdits(): Promise<void> {
    for (let waited = 0; waited < PATIENCE && !this.#isOutdated; waited += 20) await new Promise((wake) => setTimeout(wake, 20));
    if (this.#isOutdated) throw new Stopped();
  }

  async #replay(project: Project): Promise<void> {
    this.#say("Playing…");
    const result = await this.#command(project, "run", `--seed=${String(chosenSeed())}`, `--html=${PAGE}`);
    const page = pageOf(result);
    if (page) await showPage("The replay", page);
    if (page) this.#succeed(result.stderr);
    else this.#fail(result.stderr);
  }

  async #play(project: Project): Promise<void> {
    this.#say("Playing…");
    const position = await this.#runner.call("game", project, team.value, chosenSeed(), this.#game.moves);
    if (this.#isOutdated) return;
    if (!position.page) {
      this.#fail(position.errors);
      return;
    }
    await this.#game.show(position, position.page);
    this.#succeed(position.errors);
    element("orders").hidden = this.#view !== "play";
  }

  async #test({ files }: Project): Promise<void> {
    this.#say("Testing…");
    clearFrames();
    const { stdout, stderr } = await this.#runner.call("command", ["test", "--", ...Object.keys(files).filter(isScript)], files);
    this.#succeed(`${stderr}\n${stdout}`);
  }
}

function chosenSeed(): number {
  if (!seed.value || !seed.checkValidity()) throw new Error(`A seed is a whole number from 0 to ${seed.max}.`);
  return seed.valueAsNumber;
}
