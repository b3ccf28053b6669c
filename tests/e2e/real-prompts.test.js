// What Kiki tells the real Claude Code and Codex, read from their requests to the model.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { commandsIn } from "../../paperclip/sandbox/model/commands.ts";
import { finishes, runs } from "../../paperclip/sandbox/model/minds.ts";
import { newCompany, until } from "./harness/index.js";

const RULE = "Format dates with formatDate.";

/** Has the agent run these commands, and gives Kiki's answers as the model then read them. */
async function answersTo({ model }, commands, start) {
  const mind = runs(commands);
  let answers;
  model.mind = (question) => {
    const move = mind(question);
    if (move.say) answers = question.outputs;
    return move;
  };
  await start();
  await until("the commands have run", () => answers);
  return answers.map((output) => JSON.parse(/\{.*\}/.exec(output)?.[0] ?? assert.fail(output)));
}

for (const program of ["Claude Code", "Codex"]) {
  describe(program, () => {
    test("as PO agent, it files a proposal with the command exactly as it arrived", async (t) => {
      const company = await newCompany(t);
      const { cwd } = await company.project("Shop", { "path/from/the/root": "" });
      const pia = await company.realAgent("Pia", program);
      await company.configure({
        proposals: { enabled: true, poAgentId: "Pia", projectId: "Shop" },
      });

      const [filed, ...others] = await answersTo(
        pia,
        (prompt) => commandsIn(prompt).map(({ asWritten }) => asWritten),
        () => company.route("POST", "/proposals/analyse"),
      );

      assert.ok(pia.model.questions[0].prompt.includes(cwd));
      assert.partialDeepStrictEqual((await company.route("GET", "/proposals")).proposals, [
        { issueId: filed.issueId, title: "what to do", state: "pending" },
      ]);
      assert.deepEqual([others, pia.model.refusedHosts], [[], []]);
    });

    test("as editor, it runs both commands, and is told its rule once that is approved", async (t) => {
      const company = await newCompany(t);
      const eddie = await company.realAgent("Eddie", program);
      const guidance = { enabled: true, learnFromComments: true, editorAgentId: "Eddie" };
      await company.configure({ guidance });
      const ada = await company.agent("Ada", { onWake: "finishes" });
      const { id } = await company.issue("Add a date picker", { assigneeAgentId: ada.id });
      await company.api("POST", `/issues/${id}/comments`, { body: "no, the other helper" });

      const [invented, suggested, done] = await answersTo(
        eddie,
        (prompt) => {
          const [suggest, noMore] = commandsIn(prompt);
          const { sourceId, text } = JSON.parse(/^\{"sourceId".*/m.exec(prompt)[0]);
          const rule = { text: RULE, quotes: [{ sourceId, text }] };
          return [suggest.asWritten, suggest.sending(rule), noMore.asWritten];
        },
        () => company.runJob("signals"),
      );
      assert.match(invented.error, /quote 1/);
      assert.deepEqual([suggested.suggestions, done.suggestions], [1, 1]);

      const { conventions } = await company.route("GET", "/profile");
      const rule = conventions.find(({ text }) => text === RULE);
      await company.route("POST", "/conventions/review", { id: rule.id, action: "approve" });
      eddie.model.mind = finishes;
      const work = { status: "todo", assigneeAgentId: eddie.id };
      await company.becomes(await company.issue("Bump the linter", work), "done");
      const { prompt } = eddie.model.questions.find((it) => it.prompt.includes("Bump the linter"));
      assert.ok(
        prompt.includes((await company.route("GET", "/guidance", { agentId: eddie.id })).text),
      );
      assert.ok(prompt.includes(RULE));
    });
  });
}
