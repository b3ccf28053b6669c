import { styleText } from "node:util";

const LONGEST_QUOTE = 400;

/** Prints the story against the time since Paperclip came up. */
export class Narrator {
  readonly #startedAt = performance.now();

  chapter(title: string) {
    console.log(`\n${styleText("bold", title)}`);
  }

  say(line: string) {
    const clock = new Date(performance.now() - this.#startedAt).toISOString().slice(14, 19);
    console.log(`${styleText("dim", clock)}  ${line}`);
  }

  /** What Kiki wrote, without its markup. */
  quote(text: string) {
    const plain = text.replace(/<[^|>]*\|([^>]*)>/g, "$1").replace(/[*\\]/g, "");
    for (const line of plain.split("\n").filter(Boolean)) {
      const shown = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
      console.log(`       ${styleText("cyan", `│ ${shown}`)}`);
    }
  }
}
