// Shows the pages that the command writes. Each loads out of sight and then takes the last one's place, so that
// nothing flickers.
import { element, make } from "./elements.js";

/** The playground has its own heading, and less room. */
const STYLE = `
  body { padding: 12px; }
  header { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: baseline; padding: 0 2px; }
  h1 { font-size: 20px; }
  .eyebrow, header p:has(#command) { display: none; }`;

/** One that is still loading is left, since it is being waited for. */
export function clearFrames(): void {
  for (const frame of element("frames").querySelectorAll("iframe")) if (!frame.style.visibility) frame.remove();
}

/** Gives the frame's window, once it is showing. It takes over the scrolling of an earlier page with the same title. */
export async function showPage(title: string, html: string, style = ""): Promise<Window> {
  const frames = element("frames");
  const frame = make("iframe", { title, srcdoc: html });
  frame.style.visibility = "hidden";
  await new Promise((resolve) => {
    frame.onload = resolve;
    frames.append(frame);
  });
  const inside = frame.contentWindow;
  if (!inside) throw new Error("The page could not be shown.");
  inside.document.head.append(make("style", {}, STYLE + style));
  frame.style.visibility = "";
  for (const old of frames.querySelectorAll("iframe")) {
    if (old === frame) continue;
    const scrolled = old.title === title ? old.contentWindow?.scrollY : 0;
    if (scrolled) inside.scrollTo(0, scrolled);
    if (document.activeElement === old) frame.focus();
    old.remove();
  }
  return inside;
}
