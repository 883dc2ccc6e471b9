// Finds the package's .wasm files, on a disk or on a server.

async function compile(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === "file:") {
    // The name is in a variable so that a bundler for the browser does not go looking for it.
    const name = "node:fs/promises";
    const files = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as {
      readFile(url: URL): Promise<BufferSource>;
    };
    return WebAssembly.compile(await files.readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url.href}: status ${String(response.status)}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Gives a function that loads the module on its first call, and tries again only after a failure. */
export function lazily<Loaded>(url: URL, start: (module: WebAssembly.Module) => Loaded | Promise<Loaded>) {
  let loading: Promise<Loaded> | undefined;
  return (): Promise<Loaded> =>
    (loading ??= compile(url).then(start).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
