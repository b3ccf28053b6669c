// The real Claude Code meets a limit, and its work goes on with another model or with Codex.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  finishes,
  outgrows,
  refuses,
  runs,
  updateIssue,
} from "../../paperclip/sandbox/model/minds.ts";
import { Model } from "../../paperclip/sandbox/model/model.ts";
import { incidentsOf } from "../../paperclip/sandbox/remedies.ts";
import {
  assign,
  hireAda,
  liftLimit,
  LIMITED,
  modelsAsked,
  overridesOf,
  OWN_OVERRIDES,
  SPARE,
  sweepUntilPutBack,
  USUAL,
} from "./harness/fallbacks.js";
import { killAtNext, skipAhead } from "./harness/kills.js";
import { newWard } from "./harness/stalls.js";

const TO_SPARE = { agentId: "Ada", model: SPARE };
const TO_SAM = { agentId: "*", standInId: "Sam" };

/** Kiki's wake joins Paperclip's retry. Hurried before Kiki has acted, that retry would race it. */
const carriesOnUntil = ({ company, sweepUntil }, issue, what, check) =>
  sweepUntil(what, async () => {
    if ((await company.kikiActivity(issue)).some(({ action }) => action === "issue.updated")) {
      await company.hurry();
    }
    return check();
  });

const carriesOnUntilDone = (ward, issue) =>
  carriesOnUntil(
    ward,
    issue,
    `${issue.title} is done`,
    async () => (await ward.company.reread(issue)).status === "done",
  );

/** The message ends, and Ada's next issue is hers and runs on her own model. */
async function isOver(ward, ada) {
  await ward.onlyPost(/Resolved/);
  const issue = await assign(ward.company, ada, "Bump the linter");
  await carriesOnUntilDone(ward, issue);
  assert.deepEqual(modelsAsked(ada, issue), [USUAL]);
  assert.deepEqual(await ward.company.kikiActivity(issue), []);
  const { adapterConfig } = await ward.company.api("GET", `/agents/${ada.id}`);
  assert.deepEqual(adapterConfig, ada.adapterConfig);
}

describe("with no person", { concurrency: 3 }, () => {
  test("work moves to another Claude model, and is back on the first after the reset", async (t) => {
    const [ward, reaper] = [await newWard(t), { fallbacks: [TO_SPARE] }];
    const { company } = ward;
    const longTitle = "Rewrite the search";
    const goesOn = runs(() => [updateIssue({ status: "todo", comment: "The index is built." })]);
    const works = (asked) => (asked.prompt.includes(longTitle) ? goesOn : finishes)(asked);
    const ada = await hireAda(company, (asked) => (asked.model === USUAL ? LIMITED : works)(asked));
    await ward.watch(reaper);

    const short = await assign(company, ada);
    await carriesOnUntilDone(ward, short);
    assert.deepEqual(modelsAsked(ada, short), [USUAL, SPARE]);
    await sweepUntilPutBack(ward, short);

    // That success did not end the failure, so a new issue follows.
    const long = await assign(company, ada, longTitle);
    await carriesOnUntil(ward, long, "the spare has worked on it", async () =>
      (await company.comments(long)).some(({ body }) => body === "The index is built."),
    );
    await ward.onlyPost(new RegExp(`${long.identifier}\\S* carries on with .*${SPARE}`));
    assert.equal((await overridesOf(company, long)).adapterConfig.model, SPARE);
    assert.partialDeepStrictEqual(await incidentsOf(company), [
      { failure: "limit", isLeftToKiki: true },
    ]);

    await liftLimit(ward, ada, reaper, works);
    await sweepUntilPutBack(ward, long);
    assert.notEqual((await company.reread(long)).status, "done");
    await ward.edit(long, { status: "cancelled" });
    await isOver(ward, ada);
  });

  test("work moves from Claude Code to Codex, which is told what was done so far", async (t) => {
    const [ward, reaper] = [await newWard(t), { fallbacks: [TO_SAM] }];
    const { company } = ward;
    const soFar = "The totals are fixed. The tax is still to do.";
    const ada = await hireAda(company, () => {
      ada.model.mind = LIMITED;
      return { run: updateIssue({ comment: soFar }) };
    });
    const sam = await company.realAgent("Sam", "Codex");
    const issue = await assign(company, ada);
    await company.settle(3);

    await ward.watch(reaper);
    await carriesOnUntilDone(ward, issue);
    const [{ model, prompt }] = sam.model.questions;
    assert.match(model, /^gpt-/);
    assert.ok(prompt.includes(soFar), prompt);
    assert.match(prompt, /You stand in for/);
    assert.partialDeepStrictEqual(await company.reread(issue), { assigneeAgentId: sam.id });
    assert.deepEqual(await overridesOf(company, issue), OWN_OVERRIDES);

    await liftLimit(ward, ada, reaper);
    await isOver(ward, ada);
  });

  for (const [name, mind, options, asked] of [
    ["a login, which no model cures,", refuses("refusedKey"), {}, [USUAL]],
    [
      "a spare model that the provider does not know",
      (asked) => (asked.model === SPARE ? { refuse: "unknownModel" } : LIMITED(asked)),
      {},
      [USUAL, SPARE],
    ],
    [
      "a retry that waits for the reset",
      LIMITED,
      {
        program: "Claude Code (cli)",
        env: { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-made-up" },
      },
      [USUAL],
    ],
  ]) {
    test(`${name} leaves the work to the next entry`, async (t) => {
      const ward = await newWard(t);
      const ada = await hireAda(ward.company, mind, options);
      const sam = await ward.company.realAgent("Sam", "Codex");
      await ward.watch({ fallbacks: [TO_SPARE, TO_SAM] });

      const issue = await assign(ward.company, ada);
      await carriesOnUntilDone(ward, issue);
      assert.deepEqual(modelsAsked(ada, issue).slice(0, 2), asked);
      assert.match(modelsAsked(sam, issue).join(), /^gpt-[^,]*$/);
      assert.deepEqual(await overridesOf(ward.company, issue), OWN_OVERRIDES);
    });
  }

  for (const program of ["Claude Code", "Codex"]) {
    test(`${program} gets a fresh session for a full context`, async (t) => {
      const ward = await newWard(t);
      const ada = await ward.company.realAgent("Ada", program, {
        model: await Model.start(outgrows()),
      });
      const issue = await assign(ward.company, ada);
      await ward.company.settle(3);

      await ward.watch({ freshSession: true });
      await carriesOnUntilDone(ward, issue);
      const mend = await ward.sweepUntil("the fix has ended", async () =>
        (await ward.company.route("GET", "/results")).mends.find(
          ({ state }) => state !== "working",
        ),
      );
      assert.partialDeepStrictEqual(mend, { remedy: "fresh-session", state: "mended" });
      await sweepUntilPutBack(ward, issue);
    });
  }
});

describe("no override is left behind", () => {
  /** Paperclip has used up its retries, so only Kiki can move the issue. */
  async function heldByALimit(t) {
    const ward = await newWard(t);
    const ada = await hireAda(ward.company);
    const issue = await assign(ward.company, ada);
    await ward.company.settle(3);
    await ward.watch({ fallbacks: [TO_SPARE] });
    const model = async () => (await overridesOf(ward.company, issue)).adapterConfig.model;
    return { ...ward, ada, issue, model };
  }

  test("by a worker that is killed at each step", async (t) => {
    const { company, sweep, ada, issue, model } = await heldByALimit(t);
    for (const [write, expected] of [
      ["fix", undefined],
      ["override", SPARE],
    ]) {
      await killAtNext(company, write);
      assert.equal(await model(), expected);
      // Kiki first waits to see whether what it saved has happened.
      await skipAhead(company, issue, 3);
    }
    await killAtNext(company, "wake");
    await company.becomes(issue, "done");
    assert.deepEqual(modelsAsked(ada, issue), [USUAL, SPARE]);

    await killAtNext(company, "fix");
    assert.equal(await model(), SPARE);
    await killAtNext(company, "override");
    await sweep();
    assert.deepEqual(await overridesOf(company, issue), OWN_OVERRIDES);
  });

  test("on an issue that closed before Kiki had heard that it was set", async (t) => {
    const { company, sweep, edit, issue, model } = await heldByALimit(t);
    await killAtNext(company, "override");
    await edit(issue, { status: "cancelled" });
    assert.equal(await model(), SPARE);

    await sweep();
    assert.deepEqual(await overridesOf(company, issue), OWN_OVERRIDES);
  });
});
