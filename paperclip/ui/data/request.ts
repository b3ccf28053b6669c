/** Requests to Paperclip, with the session's own cookies. */

import { explain } from "./explain.ts";

export const KIKI_ROUTES = "/api/plugins/kiki/api";

/** Paperclip gives up on a worker after 30 seconds. */
const TIMEOUT_MS = 45_000;

interface Failed {
  error?: unknown;
}

export class RequestError extends Error {
  /** Whether nothing changed for certain. After any other failure, the outcome is unknown. */
  readonly refused: boolean;

  constructor(message: string, refused = false) {
    super(message);
    this.refused = refused;
  }
}

export function fetchInSession(method: string, url: string, body?: unknown) {
  return fetch(url, {
    method,
    mode: "same-origin",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
}

/** By default a GET, or a POST of `body`. Resolves only on a 2xx answer that is JSON. */
export async function request<Answer>(
  url: string,
  body?: object,
  method = body ? "POST" : "GET",
): Promise<Answer> {
  const response = await fetchInSession(method, url, body).catch(() => {
    throw new RequestError("Paperclip did not answer.");
  });
  const answer = (await response.json().catch(() => undefined)) as Failed | null | undefined;
  if (response.ok && answer !== undefined) return answer as Answer;
  const message =
    typeof answer?.error === "string"
      ? explain(answer.error)
      : `The answer (HTTP ${response.status}) did not come from Kiki.`;
  throw new RequestError(message, response.status >= 400 && response.status < 500);
}
