import type { ReactNode } from "react";

export type Tone = "good" | "warning" | "bad" | "info" | "neutral";

/** Paperclip's own `StatusBadge` keeps its light colours in the dark theme. */
export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className="kiki-badge" data-tone={tone}>
      {children}
    </span>
  );
}
