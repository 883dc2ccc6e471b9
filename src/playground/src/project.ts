// A project, and the ways that one travels: as a link and as files.
import { strToU8, zipSync } from "fflate";

export type Texts = Record<string, string>;

export interface Project {
  name: string;
  /** The script that is run. */
  main: string;
  encounter?: string;
  files: Texts;
}

const MOST_BYTES = 2_000_000;
const TOO_LARGE = "the playground takes up to 2 MB of text";

export const isScript = (name: string) => name.endsWith(".skill");

export function checkFileName(name: string): void {
  if (!/\.(skill|csv|tsv)$/.test(name)) throw new Error(`${name} does not end in .skill, .csv or .tsv.`);
  if (name.split("/").some((part) => /^\.{0,2}$|[\\\p{Cc}]/u.test(part))) {
    throw new Error(`${name} is not a path inside the project.`);
  }
}

/** Reads what a link or the browser's storage holds, and keeps only what a project has. */
export function parseProject(json: string): Project {
  const { name, main, encounter, files } = JSON.parse(json) as Partial<Record<keyof Project, unknown>>;
  const entries = Object.entries(files ?? {});
  if (typeof name !== "string" || typeof main !== "string" || !entries.some(([file]) => file === main) ||
      entries.some(([, text]) => typeof text !== "string")) throw new Error("it holds no project");
  for (const [file] of entries) checkFileName(file);
  return { name, main, encounter: typeof encounter === "string" ? encounter : undefined, files: files as Texts };
}

/** The project is in the fragment, which a browser sends to no server. */
export async function linkTo(project: Project): Promise<string> {
  const whole = new Blob([JSON.stringify(project)]);
  if (whole.size > MOST_BYTES) throw new Error(`This is too large for a link: ${TOO_LARGE}.`);
  const packed = await new Response(whole.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#project=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

export async function followLink(fragment: string): Promise<Project | undefined> {
  const base64 = new URLSearchParams(fragment.slice(1)).get("project")?.replaceAll("-", "+").replaceAll("_", "/");
  if (base64 === undefined) return undefined;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return parseProject(await new Response(unpacked).text());
  } catch {
    throw new Error(`The link cannot be opened: ${size > MOST_BYTES ? TOO_LARGE : "it is damaged, or was cut short"}.`);
  }
}

export async function readFiles(files: readonly File[]): Promise<Texts> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) throw new Error(`Nothing was added: ${TOO_LARGE}.`);
  const texts: Texts = {};
  for (const file of files) {
    checkFileName(file.name);
    const bytes = await file.arrayBuffer();
    try {
      texts[file.name] = new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
    } catch {
      throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, which Excel calls "CSV UTF-8".`);
    }
  }
  return texts;
}

export const stemOf = (path: string) => path.replace(/^.*\/|\.[^.]*$/g, "");

/** The script itself if it is alone, and otherwise an archive. */
export function sourceOf({ main, files }: Project): [name: string, content: Uint8Array | string] {
  const entries = Object.entries(files);
  if (entries.length === 1) return [`${stemOf(main)}.skill`, files[main] ?? ""];
  return [`${stemOf(main)}.zip`, zipSync(Object.fromEntries(entries.map(([name, text]) => [name, strToU8(text)])))];
}
