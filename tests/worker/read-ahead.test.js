import assert from "node:assert/strict";
import { test } from "node:test";
import { withReadAhead } from "../../paperclip/worker/imports/read-ahead.ts";

test("a read that was begun early is given once, and its failure waits until it is asked for", async () => {
  let listings = 0;
  const fails = () => Promise.reject(new Error("down"));
  const { agents, tracker } = withReadAhead(
    { all: fails, spendingWithoutIssue: fails },
    { openIssues: async () => ++listings, brakes: async () => [] },
  );
  tracker.readAhead(0n);
  assert.equal(listings, 1);
  assert.deepEqual([await tracker.openIssues(0n), await tracker.openIssues(0n)], [1, 2]);
  await assert.rejects(agents.all(), /down/);
});
