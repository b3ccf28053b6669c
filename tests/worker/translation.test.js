import assert from "node:assert/strict";
import { test } from "node:test";
import {
  JSONRPC_ERROR_CODES,
  JsonRpcCallError,
  PLUGIN_RPC_ERROR_CODES,
} from "@paperclipai/plugin-sdk/protocol";
import { woken, written } from "../../paperclip/worker/errors.ts";
import { zoneSpans } from "../../paperclip/worker/imports/context.ts";
import { TESTED_PAPERCLIP } from "../../paperclip/worker/schema.ts";
import workspace from "../../package.json" with { type: "json" };

const { INTERNAL_ERROR, METHOD_NOT_FOUND } = JSONRPC_ERROR_CODES;

for (const [tag, code, message] of [
  ["not-found", INTERNAL_ERROR, "Issue not found"],
  ["refused", INTERNAL_ERROR, "Issue is blocked by unresolved blockers"],
  ["unsupported", METHOD_NOT_FOUND, 'Host does not handle method "issues.requestWakeup"'],
  ["unavailable", PLUGIN_RPC_ERROR_CODES.INVOCATION_SCOPE_DENIED, "expired invocation scope"],
  ["refused", PLUGIN_RPC_ERROR_CODES.CAPABILITY_DENIED, "is missing required capability"],
  ["outcome-unknown", INTERNAL_ERROR, "deadlock detected"],
  ["outcome-unknown", INTERNAL_ERROR, "write CONNECTION_CLOSED 127.0.0.1"],
  ["outcome-unknown", INTERNAL_ERROR, "Cannot read properties of undefined (reading 'id')"],
  [
    "outcome-unknown",
    PLUGIN_RPC_ERROR_CODES.WORKER_UNAVAILABLE,
    "Worker RPC host is shutting down",
  ],
  ["outcome-unknown", INTERNAL_ERROR, "Wake failed. Failed query: select 1\nparams: text"],
  ["outcome-unknown", PLUGIN_RPC_ERROR_CODES.TIMEOUT, "timed out after 30000ms"],
  ["outcome-unknown", INTERNAL_ERROR, 'Failed query: insert into "activity_log"\nparams: text'],
]) {
  test(`an edit or a wake is ${tag} when Paperclip says ${message.split(":")[0]}`, async () => {
    for (const awaited of [written, woken]) {
      await assert.rejects(
        awaited(Promise.reject(new JsonRpcCallError({ code, message }))),
        ({ error }) => error.tag === tag && !error.val?.includes("params"),
      );
    }
  });
}

for (const message of [
  "New work must wait while the company is being moved.",
  "Budget pause requires a board decision.",
  "Agent cannot start work while earlier runs await accounting.",
  "The model has no reliable price.",
]) {
  test(`a wake is refused, and an edit in doubt, at the new words "${message}"`, async () => {
    const answer = () => Promise.reject(new JsonRpcCallError({ code: INTERNAL_ERROR, message }));
    await assert.rejects(woken(answer()), { error: { tag: "refused", val: message } });
    await assert.rejects(written(answer()), { error: { tag: "outcome-unknown", val: message } });
  });
}

test("the version that errors call tested is that of the SDK", () => {
  assert.equal(TESTED_PAPERCLIP, workspace.devDependencies["@paperclipai/plugin-sdk"]);
});

const at = (time) => BigInt(Date.parse(time));
const [start, end] = [at("2026-01-01T00:00Z"), at("2027-01-01T00:00Z")];

test("a zone's spans change at the very instants that its clocks do", () => {
  assert.deepEqual(zoneSpans("America/St_Johns", start, end), [
    { start, offsetSeconds: -12_600 },
    { start: at("2026-03-08T05:30Z"), offsetSeconds: -9_000 },
    { start: at("2026-11-01T04:30Z"), offsetSeconds: -12_600 },
  ]);
  assert.deepEqual(zoneSpans("UTC", start, end), [{ start, offsetSeconds: 0 }]);
});

test("an unknown zone has no spans", () => {
  assert.equal(zoneSpans("Mars/Olympus", start, end), undefined);
});
