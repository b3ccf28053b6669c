// The real Claude Code and Codex meet each answer that a provider gives. A person then does what
// Kiki advises, and the issue gets done.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { finishes, outgrows, refuses } from "../../paperclip/sandbox/model/minds.ts";
import { Model } from "../../paperclip/sandbox/model/model.ts";
import { incidentsOf, press } from "../../paperclip/sandbox/remedies.ts";
import { paperclip, until } from "./harness/index.js";
import { newWard } from "./harness/stalls.js";

const [CLAUDE, CLI, CODEX] = ["Claude Code", "Claude Code (cli)", "Codex"];
const RETIRED_MODEL = "retired-model";
const SUBSCRIPTION = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-made-up" };
/** A person's own setting on each issue, which no remedy may lose. */
const OVERRIDES = { adapterConfig: { timeoutSec: 86_400 } };

const answers = (mind) => ({
  start: () => Model.start(mind()),
  repair: ({ model }) => (model.mind = finishes),
});
const refusal = (name, wait) => answers(() => refuses(name, wait));

/** The `advice` must name the `repair`, after which a person presses the `remedy`, or `restart`. */
const TROUBLES = {
  "a refused key": { ...refusal("refusedKey"), advice: /API key/ },
  "a rate limit of seconds": { ...refusal("rateLimit", 1), advice: /rate limit/ },
  "a rate limit of minutes": { ...refusal("rateLimit", 300), advice: /rate limit/ },
  "a usage limit": { ...refusal("usageLimit"), advice: /reset/ },
  "a subscription's limit": { ...refusal("usageLimit"), env: SUBSCRIPTION, advice: /reset/ },
  "no credit": { ...refusal("noCredit"), advice: /credit/ },
  "an overloaded provider": { ...refusal("overloaded"), advice: /provider/ },
  "a full context": {
    start: () => Model.start(outgrows()),
    advice: /fresh session/,
    remedy: "fresh-session",
  },
  "an unknown model": {
    start: () =>
      Model.start((asked) =>
        asked.model === RETIRED_MODEL ? { refuse: "unknownModel" } : finishes(asked),
      ),
    adapterConfig: { model: RETIRED_MODEL },
    advice: /configuration.*model|model.*configuration/,
    repair: ({ id }) => paperclip.api("PATCH", `/agents/${id}`, { adapterConfig: { model: "" } }),
  },
  "a refused connection": {
    async start() {
      const model = await Model.start();
      await model.close();
      return model;
    },
    advice: /provider/,
    repair: ({ model }) => model.listen(),
  },
  "a stalled stream": { ...answers(() => () => "stalls"), advice: /provider/ },
};

/** What Paperclip records, and every kind of failure that those words can mean. */
const category = (name, ...kinds) => [`ACP agent reported a terminal ${name} failure`, kinds];
const LIMIT = category("limit", "limit");
const CLAUDES_SERVICE = category("service", "provider");
const CLAUDES_REQUEST = category("request", "context", "set-up");
const CODEXS_SERVICE = category("service", "provider", "login", "context", "set-up");

const FAILURES = [
  [CODEX, "a refused key", CODEXS_SERVICE],
  [CODEX, "an unknown model", CODEXS_SERVICE],
  [CODEX, "an overloaded provider", CODEXS_SERVICE],
  [CODEX, "a full context", CODEXS_SERVICE],
  [CODEX, "a rate limit of seconds", LIMIT],
  [CODEX, "a usage limit", LIMIT],
  [CODEX, "no credit", LIMIT],
  [CLAUDE, "a rate limit of seconds", LIMIT],
  [CLAUDE, "a subscription's limit", LIMIT],
  [CLAUDE, "no credit", LIMIT],
  [CLAUDE, "an overloaded provider", CLAUDES_SERVICE],
  [CLAUDE, "a refused connection", CLAUDES_SERVICE],
  [CLAUDE, "a full context", CLAUDES_REQUEST],
  [CLAUDE, "an unknown model", CLAUDES_REQUEST],
  [CLI, "a subscription's limit", ["hit your session limit", ["limit"]]],
  [CLI, "no credit", ["Credit balance is too low", ["limit"]]],
  [CLI, "a full context", ["Prompt is too long", ["context"]]],
  [CLI, "an unknown model", ["issue with the selected model", ["set-up"]]],
];

/** Ada has started on an issue, and her provider gives her this trouble. */
async function meets(t, program, name) {
  const [ward, trouble] = [await newWard(t), TROUBLES[name]];
  const ada = await ward.company.realAgent("Ada", program, {
    model: await trouble.start(),
    adapterConfig: trouble.adapterConfig,
    // Claude Code would try ten times, for three minutes, and Paperclip would record the same.
    env: { CLAUDE_CODE_MAX_RETRIES: "0", ...trouble.env },
  });
  const issue = await ward.company.issue("Fix the checkout", {
    ...{ status: "todo", assigneeAgentId: ada.id },
    assigneeAdapterOverrides: OVERRIDES,
  });
  return { ...ward, ...trouble, ada, issue };
}

/** Lets Paperclip use up its retries. One that waits for a limit's reset is not hurried. */
async function failures({ company, issue }) {
  const waitsLong = `select from heartbeat_runs where company_id = $1
    and status = 'scheduled_retry' and scheduled_retry_at > now() + interval '10 minutes'`;
  return company.hurryUntil("Paperclip has stopped trying", async () => {
    const failed = (await company.runs(issue)).filter(({ status }) => status === "failed");
    const hasStopped =
      failed.length === 3 ||
      (await company.reread(issue)).status === "blocked" ||
      (await paperclip.sql(waitsLong, company.id)).length > 0;
    return hasStopped && failed;
  });
}

/** The only incident, whose advice names the repair, and its message in Slack. */
async function reported({ company, watch, sweepUntil, posts, advice }) {
  await watch();
  const post = await sweepUntil("Slack is told", async () => (await posts())[0]);
  const [incident, ...others] = await incidentsOf(company);
  assert.deepEqual(others, []);
  assert.match(incident.advice, advice);
  assert.doesNotMatch(post.text, /\$0\.00|\b0 tokens/);
  return { incident, post };
}

async function pressUntilDone({ company, issue, sweepUntil, becomes }, incident, remedy) {
  assert.partialDeepStrictEqual(incident.remedies, [{ id: remedy }]);
  await press(company, incident, { remedy });
  const mend = await sweepUntil("the fix has ended", async () => {
    const [latest] = (await company.route("GET", "/results")).mends;
    return latest.state !== "working" && latest;
  });
  assert.equal(mend.state, "mended", mend.detail);
  await becomes(issue, "done");
}

async function leavesNothingBehind({ company, ada, issue, sweepUntil, kikiComments }) {
  await sweepUntil("the issue has only its own overrides", async () => {
    assert.deepEqual((await company.reread(issue)).assigneeAdapterOverrides, OVERRIDES);
    return true;
  });
  assert.doesNotMatch((await kikiComments(issue)).join("\n"), /^Kiki, reminder/m);
  assert.deepEqual(ada.model.refusedHosts, []);
}

describe("a provider's answer", { concurrency: 3 }, () => {
  for (const [program, name, [words, kinds]] of FAILURES) {
    test(`${program}, ${name}`, async (t) => {
      const ward = await meets(t, program, name);
      const failed = await failures(ward);
      for (const { error } of failed) assert.ok(error.includes(words), error);

      const { incident, post } = await reported(ward);
      assert.ok(post.text.includes(words), post.text);
      assert.equal(incident.runs, failed.length);
      if (kinds.length === 1) assert.equal(incident.failure, kinds[0]);
      else assert.deepEqual([incident.failure, incident.possibleFailures], ["unknown", kinds]);
      assert.equal(/too long/.test(post.text), kinds.includes("context"), post.text);

      await ward.repair?.(ward.ada);
      await pressUntilDone(ward, incident, ward.remedy ?? "restart");
      await leavesNothingBehind(ward);
    });
  }

  test(`${CLAUDE}, a refused key, after which Kiki's own probe finds it replaced`, async (t) => {
    const ward = await meets(t, CLAUDE, "a refused key");
    const { company, ada, issue, watch } = ward;
    await failures(ward);
    assert.deepEqual(
      (await company.runs(issue)).map(({ errorCode, wakeReason }) => [errorCode, wakeReason]),
      ["issue_assigned", "transient_failure_retry", "transient_failure_retry"].map((reason) => [
        "acpx_turn_failed",
        reason,
      ]),
    );
    assert.equal((await company.reread(issue)).status, "in_progress");
    assert.partialDeepStrictEqual((await company.comments(issue))[0], { authorAgentId: ada.id });

    const { incident, post } = await reported(ward);
    assert.partialDeepStrictEqual(incident, {
      cause: "failing",
      failure: "login",
      lastWords: null,
    });
    assert.deepEqual(await company.wakes(), []);

    ward.repair(ada);
    await watch({ stallAfter: "5s" });
    await ward.sweepUntil("Kiki probes", async () => (await company.wakes()).length);
    // With so short a wait, a slow run would pass for a hung one.
    await watch();
    await ward.sweepUntilDone(issue);
    assert.equal((await ward.onlyPost(/Resolved/)).ts, post.ts);
    await leavesNothingBehind(ward);
  });

  test(`${CLAUDE}, a rate limit of minutes, which a success elsewhere leaves a limit`, async (t) => {
    const ward = await meets(t, CLAUDE, "a rate limit of minutes");
    const { company, ada, issue } = ward;
    await failures(ward);
    ward.repair(ada);
    const other = await company.issue("Bump the linter", {
      status: "todo",
      assigneeAgentId: ada.id,
    });
    await ward.becomes(other, "done");

    await ward.watch();
    await ward.sweepUntilDone(issue);
    const said = [await ward.posts(), await ward.kikiComments(issue), await company.wakes()];
    assert.doesNotMatch(JSON.stringify(said), /too long|fresh session/);
    await leavesNothingBehind(ward);
  });

  for (const [program, name] of [
    [CLAUDE, "a stalled stream"],
    [CODEX, "a stalled stream"],
    [CODEX, "a refused connection"],
  ]) {
    test(`${program}, ${name}, which it retries without end`, async (t) => {
      const ward = await meets(t, program, name);
      const { company, ada, issue } = ward;
      const isRefused = name === "a refused connection";
      const run = await until("Ada waits for her model", async () => {
        const [run] = await company.runs(issue);
        const { content } = await company.api("GET", `/heartbeat-runs/${run.id}/log`);
        return (isRefused ? content.includes("session_info") : ada.model.questions.length) && run;
      });
      const hoursAgo = "now() - interval '5 hours'";
      await paperclip.sql(
        `update heartbeat_runs set created_at = ${hoursAgo}, started_at = ${hoursAgo} where id = $1`,
        run.id,
      );

      const { incident } = await reported(ward);
      assert.partialDeepStrictEqual(incident, { cause: "runaway", runId: run.id, failure: null });
      await ward.repair(ada);
      // Codex connects again by itself, but nothing ends a stream that has stalled.
      if (isRefused) await ward.becomes(issue, "done");
      else await pressUntilDone(ward, incident, "cancel-run");
      await leavesNothingBehind(ward);
    });
  }
});
