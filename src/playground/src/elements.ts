// Small helpers for the page. A script's text only ever becomes a text node, never markup.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

export const element = (id: string) => byId(id, HTMLElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]> = {}, ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces a group's buttons, and keeps the keyboard's place in it. */
export function replaceButtons(group: HTMLElement, buttons: readonly HTMLElement[]): void {
  const focused = group.contains(document.activeElement) ? document.activeElement?.textContent : undefined;
  group.replaceChildren(...buttons);
  if (focused !== undefined) (buttons.find((button) => button.textContent === focused) ?? buttons[0])?.focus();
}

/** A choice of one is no choice, so it is hidden. */
export function offerChoices(select: HTMLSelectElement, names: readonly string[], chosen: string): void {
  if (JSON.stringify([...select.options].map(({ value }) => value)) !== JSON.stringify(names)) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  select.value = chosen;
  select.hidden = names.length < 2;
}

/** Shows a message until it is dismissed, and with it any text that is there to be copied. */
export function notify(message: string, toCopy = ""): void {
  const notice = element("notice");
  const field = make("input", { readOnly: true, value: toCopy, hidden: !toCopy, ariaLabel: "The link" });
  const dismiss = make("button", { onclick: () => (notice.hidden = true) }, "Dismiss");
  notice.replaceChildren(make("span", {}, message), field, dismiss);
  notice.hidden = false;
  if (toCopy) field.select();
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** For a handler: whatever goes wrong in it is told to the user. */
export function attempt(work: () => unknown): void {
  (async () => await work())().catch((error: unknown) => { notify(messageOf(error)); });
}

export function download(name: string, content: Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  make("a", { href, download: name }).click();
  setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
}
