// What Emscripten makes of the command, as far as this package uses it.
import type { Functions } from "./header.js";

export type CommandModule = { [Name in keyof Functions as `_${Name}`]: Functions[Name] } & {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  callMain(words: string[]): number;
  /** Calls any function that is exported. Each kind is "number", "string" or, for bytes, "array". */
  ccall(name: string, result: "string", kinds: string[], values: (number | string | Uint8Array)[]): string;
  ccall(name: string, result: "number", kinds: string[], values: (number | string | Uint8Array)[]): number;
  FS: {
    chdir(path: string): void;
    close(stream: object): void;
    getStream(descriptor: number): object;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    open(path: string, mode: string): object;
    readFile(path: string): Uint8Array;
    readdir(path: string): string[];
    stat(path: string): { mode: number; mtime: Date };
    utime(path: string, accessed: number, modified: number): void;
    writeFile(path: string, content: string | Uint8Array): void;
  };
};

export default function instantiate(settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
}): Promise<CommandModule>;
