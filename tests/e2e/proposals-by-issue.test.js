// A PO agent that uses only Paperclip's own means, and the imports behind that.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { newCompany, newSlack, paperclip, until } from "./harness/index.js";
import { importsOf, installProbe } from "./harness/probe.js";
import { WORKSPACE } from "./harness/proposals.js";

after(await installProbe(paperclip));

/** It leaves its issue in progress, which Paperclip would rerun for ever. */
async function filesSubIssues({ api, companyId, issueId, data, say }) {
  for (const issue of await api("GET", `/companies/${companyId}/issues?parentId=${issueId}`)) {
    if (issue.title === data[0].title) return say("I have nothing to add.");
  }
  for (const issue of data) {
    const fields = { ...issue, parentId: issueId, status: "backlog" };
    await api("POST", `/companies/${companyId}/issues`, fields);
  }
  say("I have made my proposals.");
}

test("with no route and no local folder, a proposal is posted, approved and finished", async (t) => {
  const [company, slack] = [await newCompany(t), await newSlack(t, WORKSPACE)];
  const project = await company.api("POST", `/companies/${company.id}/projects`, { name: "Shop" });
  const pia = await company.agent("Pia", {
    onWake: filesSubIssues,
    data: [
      { title: "Index the orders", description: "`GET /api/orders` scans in `src/db.rs`." },
      { title: "Tidy up", description: "Everywhere." },
    ],
  });
  await company.agent("Ada", { onWake: "finishes" });
  await company.configure({
    slack: { apiUrl: slack.apiUrl, botToken: await company.secret(slack.botToken) },
    proposals: {
      ...{ enabled: true, poAgentId: "Pia", projectId: "Shop", assigneeAgentId: "Ada" },
      ...{ channel: "#proposals", approvers: [slack.userIds.alice] },
    },
  });
  const listing = () => company.route("GET", "/proposals");

  const { issueId } = await company.route("POST", "/proposals/analyse");
  const analysis = { id: issueId };
  await company.runJobUntil("proposals", "Kiki has closed the analysis", async () => {
    return (await company.reread(analysis)).status === "done";
  });
  assert.equal((await company.reread(analysis)).projectId, project.id);
  assert.match(pia.prompts()[0].prompt, /kiki: proposal: Look for maintenance[^]*as a sub-issue/);
  const said = (await company.comments(analysis)).map(({ body }) => body);
  assert.match(said.join(), /finished with 1 proposal[^]*"Tidy up": Cite 1 to 20 paths/);

  const [post, ...others] = await slack.history("proposals");
  assert.match(post.text, /Index the orders[^]*`src\/db.rs`[^]*The paths were not checked/);
  assert.deepEqual(others, []);
  await slack.react("alice", "proposals", post.ts, "+1");
  await company.runJob("proposals");
  const { proposals, shares } = await until("it is finished, and billed", async () => {
    const listed = await listing();
    return (
      listed.proposals[0].work?.stage === "finished" && listed.proposals[0].work.tokens && listed
    );
  });
  assert.partialDeepStrictEqual(proposals, [{ state: "approved", pathsUnchecked: true }]);
  assert.deepEqual(shares, { decided: 1, approved: 1, finished: 1 });

  await company.settle();
  assert.equal((await company.reread(analysis)).status, "done");
  // By now Paperclip has made an empty folder for the project, which is still no workspace.
  const { checks, problems } = await company.status();
  assert.match(
    checks.find(({ name }) => name === "Asking").detail,
    /through an issue.*no workspace/,
  );
  assert.deepEqual(problems, []);
});

test("an agent runs on the server unless its latest run or its environment says otherwise", async (t) => {
  const company = await newCompany(t);
  const ada = await company.agent("Ada", { onWake: "finishes" });
  const runsOnServer = () => importsOf(company).agents.runsOnServer(ada.id);
  assert.equal(await runsOnServer(), true);

  const issue = await company.issue("Work", { assigneeAgentId: ada.id, status: "todo" });
  await company.becomes(issue, "done");
  await company.settle();
  const [{ environment }] = await paperclip.sql(
    "select context_snapshot->'paperclipEnvironment' as environment from heartbeat_runs where agent_id = $1",
    ada.id,
  );
  assert.equal(environment.driver, "local");
  const assign = "update agents set default_environment_id = $2 where id = $1";
  await paperclip.sql(assign, ada.id, environment.id);
  assert.equal(await runsOnServer(), true);

  const paperclipEnvironment = { id: "another", driver: "sandbox" };
  await company.seedRun(ada, undefined, { context_snapshot: { paperclipEnvironment } });
  assert.equal(await runsOnServer(), undefined);
  await paperclip.sql(assign, ada.id, null);
  assert.equal(await runsOnServer(), false);

  await company.api("POST", `/issues/${issue.id}/comments`, { body: "Proposal: a person's" });
  const comments = await importsOf(company).proposing.commentsBy(issue.id, ada.id);
  assert.deepEqual(
    comments.map(({ body }) => body),
    ["Done."],
  );
});
