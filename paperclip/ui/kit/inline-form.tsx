/** A small form that a button opens inside its row. */

import { useRef, useState } from "react";
import type { ReactNode } from "react";
import { useAsk } from "../data/ask.ts";
import type { Ask } from "../data/ask.ts";
import { Button } from "./button.tsx";

/** Spread `opener` on the button. Closing the form gives it the focus back. */
export function useInlineForm() {
  const [isOpen, setOpen] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  const opener = { ref, "aria-expanded": isOpen, onClick: () => setOpen(!isOpen) };
  function close() {
    setOpen(false);
    ref.current?.focus();
  }
  return { isOpen, opener, close };
}

interface Props {
  submit: string;
  toAsk: (fields: FormData) => Ask;
  close: () => void;
  children: ReactNode;
}

/** It stays open, with what was typed, unless the route confirms. */
export function InlineForm({ submit, toAsk, close, children }: Props) {
  const { ask, busy } = useAsk();
  async function send(form: HTMLFormElement) {
    if (await ask(toAsk(new FormData(form)))) close();
  }
  return (
    <form
      className="kiki-form"
      onKeyDown={({ key }) => {
        if (key === "Escape") close();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        void send(event.currentTarget);
      }}
    >
      {children}
      <div className="kiki-actions">
        <Button type="submit" look="primary" busy={busy}>
          {submit}
        </Button>
        <Button look="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
