import type { Company } from "../company.ts";
import { written } from "../errors.ts";
import type { Served, State } from "../wit.ts";

export function state({ paperclip, id }: Company): Served<typeof State> {
  const scoped = (stateKey: string) => ({ scopeKind: "company", scopeId: id, stateKey }) as const;
  return {
    async read(key) {
      const stored = (await paperclip.state.get(scoped(key))) as { text?: unknown } | null;
      if (stored === null) return undefined;
      // Anything else was put there by hand. The component will call it corrupt.
      return typeof stored.text === "string" ? stored.text : JSON.stringify(stored);
    },
    async write(key, text) {
      // Wrapped, because Paperclip parses a bare string that looks like JSON.
      await written(paperclip.state.set(scoped(key), { text }));
    },
  };
}
