/** What the two providers' APIs have in common. */

/** One request to the model. */
export interface Question {
  model: string;
  /** The system prompt. */
  instructions: string;
  /** The whole conversation, earlier runs included. */
  transcript: string;
  /** What the user has said since the model's turn in an earlier run. */
  prompt: string;
  /** What the commands that the model asked for since that prompt have printed. */
  outputs: string[];
  /** A request on the side, such as for a session's title, offers the model no shell. */
  isAside: boolean;
}

/** The model either runs a command in the agent's shell, or ends its turn with a text. */
export type Reply = { run: string } | { say: string };

export type RefusalName =
  | "refusedKey"
  | "rateLimit"
  | "usageLimit"
  | "noCredit"
  | "overloaded"
  | "tooLong"
  | "unknownModel";

export interface Refusal {
  status: number;
  body: object;
  headers?: Record<string, string | number>;
}

/** A server-sent event. */
export type StreamEvent = { type: string } & Record<string, unknown>;

export interface Provider {
  path: string;
  read: (body: unknown) => Question;
  /** The same reply as a stream, and for a client that asked for none. */
  write: (reply: Reply, model: string, usage: Usage) => { events: StreamEvent[]; whole: object };
  /** `wait` is the seconds until a limit lifts. */
  refusals: (model: string, wait: number) => Record<RefusalName, Refusal>;
}

export interface Usage {
  input: number;
  output: number;
}

/** A piece of a conversation, in either provider's form. */
export interface Part {
  from: "system" | "user" | "model" | "shell";
  text: string;
}

export function questionOf(model: string, parts: Part[], isAside: boolean): Question {
  const texts = (among: Part[], from: Part["from"]) =>
    among.filter((part) => part.from === from).map(({ text }) => text);
  const lastSaid = parts.findLastIndex(({ from }) => from === "user");
  const turn = parts.slice(
    parts.findLastIndex(({ from }, at) => at < lastSaid && from === "model") + 1,
  );
  return {
    model,
    instructions: texts(parts, "system").join("\n"),
    transcript: parts.map(({ text }) => text).join("\n"),
    prompt: texts(turn, "user").join("\n"),
    outputs: texts(parts.slice(lastSaid), "shell"),
    isAside,
  };
}
