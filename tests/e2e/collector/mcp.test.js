// The official MCP client calls every tool of `kiki-collector serve`, over both transports.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startSlack } from "../../../paperclip/sandbox/slack.ts";
import { RULE, connect, newFolder, newKiki, transports, writeExport } from "./support.js";

async function newWorkspace(t) {
  const slack = await startSlack({ people: ["ana", "bob"], channels: ["design", "ops"] });
  t.after(() => slack.stop());
  const question = await slack.post("ana", "ops", "Who broke the migration?");
  await slack.post("bob", "ops", "Me, sorry", question);
  await slack.post("ana", "ops", RULE, question);
  const alert = await slack.post("kiki", "ops", "KIK-7 has gone quiet");
  await slack.post("bob", "ops", "Looking", alert);
  await slack.post("bob", "ops", `The token is ${slack.botToken}`);
  await slack.post("ana", "ops", "Rotate it");
  await slack.post("ana", "design", "New icons are up");
  return { slack, question, alert };
}

const textsOf = (pages) => pages.map((page) => page.map(({ text }) => text));

for (const [name, transport] of Object.entries(transports)) {
  test(`every tool works over ${name}`, async (t) => {
    const [{ slack, question, alert }, kiki] = [await newWorkspace(t), await newKiki(t)];
    const folder = newFolder(t);
    const rules = Array.from({ length: 25 }, (_, n) => `From now on, always lint module m${n}.`);
    writeExport(`${folder}/march`, rules);
    const args = ["--export-dir", folder, "--push", kiki.url, "--company", "acme"];
    const env = { SLACK_API_URL: slack.apiUrl, SLACK_BOT_TOKEN: slack.botToken };
    const { client, tools, called, call, pages, refusal } = await connect(
      t,
      transport(t, args, env),
    );

    await t.test("tools have schemas, and only the push is not read-only", () => {
      assert.equal(client.getServerVersion().name, "kiki-collector");
      for (const tool of tools) {
        assert.ok(tool.title && tool.description && tool.outputSchema.properties, tool.name);
        assert.equal(tool.annotations.readOnlyHint, tool.name !== "push_patch");
      }
    });

    await t.test("list_channels pages through the joined channels", async () => {
      const found = await pages("list_channels", { limit: 1 }, "channels");
      const channel = (name) => [{ id: slack.channelIds[name], name, private: false }];
      assert.deepEqual(found, [channel("design"), channel("ops")]);
    });

    await t.test("read_messages pages through what people wrote, without secrets", async () => {
      assert.deepEqual(
        textsOf(await pages("read_messages", { channel: "#ops", limit: 2 }, "messages")),
        [["Rotate it", "The token is [secret]"], ["Who broke the migration?"]],
      );
      const thread = { channel: slack.channelIds.ops, thread: question, limit: 1 };
      assert.deepEqual(textsOf(await pages("read_messages", thread, "messages")), [
        ["Me, sorry"],
        [RULE],
      ]);
      const { otherThreads } = await call("read_messages", { channel: "ops", since: "1h" });
      assert.deepEqual(otherThreads, [alert]);
    });

    await t.test("collect_signals makes a patch that push_patch sends whole", async () => {
      const all = await call("collect_signals", { includePatch: true });
      assert.deepEqual(all.counts, { messages: 8, human: 7, bot: 1, system: 0, empty: 0 });
      assert.deepEqual(textsOf([all.conventions]), [[RULE]]);
      const design = await call("collect_signals", { channels: ["design"], since: "1d" });
      assert.deepEqual([design.counts.messages, design.patch], [1, undefined]);
      assert.deepEqual(kiki.received, []);

      const pushed = await call("push_patch", { patchId: all.patchId });
      assert.deepEqual(pushed, { merged: true, companyId: "acme" });
      const path = "/api/plugins/kiki/api/profile/patch";
      assert.deepEqual(kiki.received, [{ path, companyId: "acme", patch: all.patch }]);
    });

    await t.test("read_export finds conventions that list_conventions goes on with", async () => {
      const read = await call("read_export", { path: "march", timeZone: "Asia/Seoul" });
      assert.deepEqual([read.counts.human, read.rhythm.busiestHour], [25, 21]);
      const rest = await call("list_conventions", {
        patchId: read.patchId,
        cursor: read.nextCursor,
      });
      assert.deepEqual(textsOf([read.conventions, rest.conventions]).flat(), rules.toReversed());
      assert.equal(rest.nextCursor, undefined);
    });

    await t.test("each error says what to do instead", async () => {
      const ops = { channel: "ops" };
      for (const [tool, args, advice] of [
        ["list_channels", { cursor: "soon" }, /nextCursor/],
        ["read_messages", {}, /missing field `channel`/],
        ["read_messages", { channel: "general" }, /list_channels/],
        ["read_messages", { channel: "" }, /list_channels/],
        ["read_messages", { ...ops, thread: "first" }, /1700000000\.000200/],
        ["read_messages", { ...ops, since: "lately" }, /such as 12h/],
        ["collect_signals", { channel: "ops" }, /expected one of `channels`/],
        ["collect_signals", { timeZone: "Paris" }, /Europe\/Paris/],
        ["read_export", { path: "april" }, /They hold: march/],
        ["push_patch", { patchId: "made-up" }, /collect_signals or read_export/],
      ]) {
        assert.match(await refusal(tool, args), advice);
      }
      kiki.refusal = "The patch is too old";
      const { patchId } = await call("read_export", { path: "." });
      assert.match(await refusal("push_patch", { patchId }), /did not confirm.*too old/);
    });

    assert.deepEqual([...called].sort(), tools.map((tool) => tool.name).sort());
  });
}
