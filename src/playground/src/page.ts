// The page: which project is open, and the controls that open, change, keep and send one.
import { Editor } from "./editor.js";
import { attempt, byId, download, element, make, notify, offerChoices, replaceButtons } from "./elements.js";
import { checkFileName, followLink, isScript, linkTo, readFiles, sourceOf, stemOf, type Project } from "./project.js";
import { Remote } from "./remote.js";
import { Results } from "./results.js";
import { isOwn, Shelf } from "./shelf.js";

const menu = byId("projects", HTMLSelectElement);
const main = byId("main", HTMLSelectElement);
const encounter = byId("encounter", HTMLSelectElement);
const chosen = byId("chosen", HTMLInputElement);

const shelf = new Shelf((await (await fetch("examples.json")).json()) as Project[], () => {
  notify("This browser's storage is full or switched off, so a reload would lose your work. Download the source to keep it.");
});
const editor = new Editor(keep, drawFiles);
const results = new Results((file, place) => { editor.show(file, place); });
let key: string;
let project: Project;

function drawMenu(): void {
  const all = shelf.list();
  menu.replaceChildren(...[true, false].flatMap((own) => {
    const options = all.filter(([each]) => isOwn(each) === own).map(([each, name]) => new Option(name, each));
    return options.length > 0 ? make("optgroup", { label: own ? "Your projects" : "Examples" }, ...options) : [];
  }));
  menu.value = shelf.latest = key;
  element("forget").hidden = !isOwn(key);
}

function drawFiles(): void {
  const names = Object.keys(project.files);
  replaceButtons(element("files"), names.map((name) =>
    make("button", { ariaPressed: String(name === editor.file), onclick: () => { editor.show(name); } }, name)));
  offerChoices(main, names.filter(isScript), project.main);
  element("remove-file").hidden = editor.file === project.main;
  element("format").hidden = !isScript(editor.file);
}

function open(wanted: string, file?: string): void {
  const found = shelf.find(wanted);
  if (!found) throw new Error("That project cannot be read from this browser's storage.");
  [key, project] = [wanted, found];
  results.open(project);
  drawMenu();
  editor.load(project.files, file !== undefined && file in project.files ? file : project.main);
}

/** Call it after every change to the project. */
function keep(): void {
  results.refresh();
  if (isOwn(key)) {
    shelf.save(key, project);
  } else {
    project.name = `my ${project.name}`;
    key = shelf.add(project);
    drawMenu();
  }
}

/** Choosing what to run is no reason to copy an example. */
function keepChoice(): void {
  if (isOwn(key)) shelf.save(key, project);
  results.restart();
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  history.replaceState(null, "", location.pathname + location.search);
  const linked = await followLink(fragment);
  if (!linked) return;
  open(shelf.twinOf(linked) ?? shelf.add(linked));
  project.encounter = linked.encounter;
  keepChoice();
}

/** Files join the open project, or a copy of it where they would replace something. Scripts given to an example start
 * a project of their own. */
async function addFiles(files: readonly File[]): Promise<void> {
  const texts = await readFiles(files);
  const names = Object.keys(texts);
  if (names.length === 0) return;
  const isImported = (name: string) => Object.values({ ...project.files, ...texts }).some((text) => text.includes(`${name}"`));
  const head = names.find((name) => isScript(name) && !isImported(name));
  const joined = { ...project, main: head ?? project.main, files: { ...project.files, ...texts } };
  const replaced = names.filter((name) => (project.files[name] ?? texts[name]) !== texts[name]);
  if (!isOwn(key)) {
    open(shelf.add(head ? { name: stemOf(head), main: head, files: texts } : { ...joined, name: `my ${project.name}` }), head ?? names[0]);
  } else if (replaced.length > 0) {
    const earlier = project.name;
    open(shelf.add(joined), head ?? names[0]);
    notify(`This is a copy with the new ${replaced.join(", ")}. The earlier text is still in "${earlier}".`);
  } else {
    shelf.save(key, joined);
    open(key, head ?? names[0]);
  }
}

const ACTIONS: Record<string, () => unknown> = {
  browse() { chosen.click(); },
  format: () => editor.format(),
  source() { download(...sourceOf(project)); },
  async share() {
    const link = await linkTo(project);
    notify("This link holds the whole project.", link);
    // Only a secure page has a clipboard, and it may be refused. The link is selected in any case.
    if (isSecureContext) await navigator.clipboard.writeText(link).then(() => { notify("Copied a link that holds the whole project.", link); }, () => undefined);
  },
  async bytecode() {
    const name = `${stemOf(project.main)}.skb`;
    const compiler = new Remote();
    const { files } = await compiler.call("command", ["compile", `--output=${name}`, "--", project.main], project.files)
      .finally(() => { compiler.stop(); });
    if (!files[name]) throw new Error("There is no bytecode until the script's errors are mended.");
    download(name, files[name]);
  },
  forget() {
    if (!confirm(`Delete "${project.name}" from this browser?`)) return;
    shelf.remove(key);
    open(shelf.latest);
  },
  "new-file"() {
    const name = prompt("The new file's name, such as rules.skill or units.csv")?.trim();
    if (!name) return;
    checkFileName(name);
    project.files[name] ??= "";
    keep();
    editor.show(name);
  },
  "remove-file"() {
    if (!confirm(`Remove ${editor.file} from the project?`)) return;
    Reflect.deleteProperty(project.files, editor.file);
    keep();
    editor.show(project.main);
  },
};

for (const [id, act] of Object.entries(ACTIONS)) element(id).onclick = () => { attempt(act); };
menu.onchange = () => { attempt(() => { open(menu.value); }); };
main.onchange = () => {
  project.main = main.value;
  drawFiles();
  keepChoice();
};
encounter.onchange = () => {
  project.encounter = encounter.value;
  keepChoice();
};
chosen.onchange = () => {
  const files = [...(chosen.files ?? [])];
  attempt(() => addFiles(files).finally(() => (chosen.value = "")));
};

// Ahead of the editor, which would paste a dropped file's text.
for (const kind of ["dragenter", "dragover", "dragleave", "drop"] as const) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", kind === "dragenter" || kind === "dragover" || event.relatedTarget !== null);
    const files = [...event.dataTransfer.files];
    if (kind === "drop") attempt(() => addFiles(files));
  }, { capture: true });
}

// A project that is open in two tabs follows the edits of both, so that neither writes over the other's.
addEventListener("storage", ({ key: changed, newValue }) => {
  if (changed === key && newValue !== null) attempt(() => { open(key, editor.file); });
  else if (changed !== null && changed !== key && isOwn(changed)) drawMenu();
});
addEventListener("beforeunload", (event) => { if (shelf.hasUnsaved) event.preventDefault(); });
addEventListener("hashchange", () => { attempt(openLink); });

open(shelf.latest);
attempt(openLink);
