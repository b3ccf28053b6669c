// What Paperclip does with agents on its default engine. The simulator models these results.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { admin, newCompany, paperclip, until } from "./harness/logins.js";

async function assigned(t, options) {
  const company = await newCompany(t);
  const ada = await company.agent("Ada", options);
  const issue = await company.issue("Fix the checkout", {
    status: "todo",
    assigneeAgentId: ada.id,
  });
  return { company, ada, issue };
}

describe("the default engine", { concurrency: true }, () => {
  test("a run gets its prompt, and its tokens are recorded", async (t) => {
    const { company, ada, issue } = await assigned(t, {
      onWake: ({ useTokens, update }) => (useTokens(5_000), update({ status: "done" })),
    });
    await company.becomes(issue, "done");

    assert.match(ada.prompts()[0].prompt, /Fix the checkout/);
    const billed =
      "select input_tokens + output_tokens as tokens from cost_events where company_id = $1";
    const spent = await until(
      "it is billed",
      async () => (await paperclip.sql(billed, company.id))[0],
    );
    assert.deepEqual(spent, { tokens: 5_000 });
  });

  test("a hung run ends when an operator interrupts it, which a viewer may not", async (t) => {
    const { company, ada, issue } = await assigned(t, { onWake: "hangs" });
    await until("Ada hangs", () => ada.prompts().length);
    ada.behave("finishes");
    const interrupt = (role) =>
      company.as(role).api("POST", `/issues/${issue.id}/comments`, { body: "Go", interrupt: true });

    await assert.rejects(interrupt("viewer"), { status: 403 });
    await interrupt("operator");
    await company.becomes(issue, "done");
    assert.equal((await company.runs(issue))[0].status, "cancelled");
    const headers = { authorization: `Bearer ${admin.key}` };
    assert.equal((await fetch(`${paperclip.url}/api/issues/${issue.id}`, { headers })).status, 200);
  });
});
