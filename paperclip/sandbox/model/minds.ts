/** What a stand-in model makes of a request. */

import { randomUUID } from "node:crypto";
import type { Question, RefusalName, Reply } from "./provider.ts";

/** `wait` is the seconds until a limit lifts. A stream that `stalls` begins and never goes on. */
export type Move = Reply | { refuse: RefusalName; wait?: number } | "stalls";
export type Mind = (question: Question) => Move;

/** Runs the commands one after the other in the agent's shell, and then ends its turn. */
export const runs =
  (commands: (prompt: string) => string[]): Mind =>
  ({ prompt, outputs }) => {
    const run = commands(prompt)[outputs.length];
    return run === undefined ? { say: "That is all." } : { run };
  };

/** A command that changes the run's issue, as its agent. No field may hold an apostrophe. */
export const updateIssue = (fields: object) =>
  [
    'curl -sS -o /dev/null -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"',
    '-H "authorization: Bearer $PAPERCLIP_API_KEY" -H "x-paperclip-run-id: $PAPERCLIP_RUN_ID"',
    `-H "content-type: application/json" -d '${JSON.stringify(fields)}'`,
  ].join(" ");

export const LAST_COMMENT = "Done.";

export const finishes = runs(() => [updateIssue({ status: "done", comment: LAST_COMMENT })]);

export const refuses =
  (refuse: RefusalName, wait?: number): Mind =>
  () => ({ refuse, wait });

/** One model of the account has this mind, and every other finishes. */
export const onlyOn =
  (model: string, mind: Mind): Mind =>
  (question) =>
    (question.model === model ? mind : finishes)(question);

/** The first conversation fills up during its first run, and stays too long. Any other finishes. */
export function outgrows(): Mind {
  const bulk = `bulk-${randomUUID()}`;
  let hasRead = false;
  return (question) => {
    if (question.transcript.includes(bulk)) return { refuse: "tooLong" };
    if (hasRead) return finishes(question);
    hasRead = true;
    return { run: `echo ${bulk}` };
  };
}
