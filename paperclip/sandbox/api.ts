/** Paperclip's REST API. Agents' scripts use this file too, so it imports nothing. */

export class ApiError extends Error {
  readonly status: number;
  readonly body: unknown;

  constructor(request: string, status: number, body: unknown) {
    super(`${request} gave ${status} ${JSON.stringify(body)}`);
    this.status = status;
    this.body = body;
  }
}

/** Sends a request to a path under `/api` and returns its JSON. Throws unless the status is 2xx. */
export type Api = <Body = unknown>(method: string, path: string, body?: unknown) => Promise<Body>;

export function apiAt(url: string, headers: Record<string, string> = {}): Api {
  return async <Body>(method: string, path: string, body?: unknown) => {
    const response = await fetch(`${url}/api${path}`, {
      method,
      // A kept connection can be closed under the next request by a busy or restarted server.
      headers: { "content-type": "application/json", connection: "close", ...headers },
      body: method === "GET" ? undefined : JSON.stringify(body ?? {}),
    });
    const answer: unknown = JSON.parse((await response.text()) || "null");
    if (!response.ok) throw new ApiError(`${method} ${path}`, response.status, answer);
    return answer as Body;
  };
}
