import { Spinner } from "@paperclipai/plugin-sdk/ui";
import type { ComponentProps, ReactNode } from "react";
import { useAsk } from "../data/ask.ts";
import type { Ask } from "../data/ask.ts";
import { useViewer } from "../data/viewer.ts";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "outline" | "quiet";
  busy?: boolean;
  /** Unlike `disabled`, this lets the button keep the keyboard's focus. */
  inactive?: boolean;
}

export function Button({ look = "outline", busy, inactive, onClick, children, ...rest }: Props) {
  const isIdle = !busy && !inactive;
  return (
    <button
      type="button"
      className="kiki-button"
      data-look={look}
      aria-disabled={!isIdle}
      onClick={isIdle ? onClick : undefined}
      {...rest}
    >
      {busy && <Spinner label="Asking Kiki" />}
      {children}
    </button>
  );
}

/** Hides controls from a viewer, whom Paperclip lets change nothing. */
export function IfMayAct({ children }: { children: ReactNode }) {
  return useViewer().mayAct && children;
}

/** Tells a viewer who has the buttons that they lack. `to` follows "can". */
export function WhoCan({ to }: { to: string }) {
  const { isKnown, mayAct } = useViewer();
  if (!isKnown || mayAct) return null;
  return <p className="kiki-muted">You are a viewer here. An operator or an admin can {to}.</p>;
}

/** A button that sends one request to the component. A viewer does not see it. */
export function AskButton({ ask: asked, ...rest }: Props & { ask: Ask }) {
  const { ask, busy } = useAsk();
  return (
    <IfMayAct>
      <Button busy={busy} onClick={() => void ask(asked)} {...rest} />
    </IfMayAct>
  );
}
