/** Work that a button starts, and whose failure stays on the screen beside it. */

import { useState } from "react";
import { RequestError } from "../data/request.ts";

export function useTask() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function attempt(work: () => Promise<unknown>) {
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (failure) {
      if (!(failure instanceof RequestError)) throw failure;
      setError(failure.message);
    } finally {
      setBusy(false);
    }
  }

  return { busy, error, run: (work: () => Promise<unknown>) => void attempt(work) };
}

export function TaskError({ error }: { error?: string }) {
  return (
    error !== undefined && (
      <p className="kiki-remark" data-tone="bad" role="alert">
        {error}
      </p>
    )
  );
}
