// `kiki-collector export --push` against the real Paperclip, with logins.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { newCompany, operator, paperclip, viewer } from "../harness/logins.js";
import { RULE, collector, newFolder, writeExport } from "./support.js";

function push(folder, url, companyId, env = { PAPERCLIP_API_KEY: operator.key }) {
  const args = ["export", folder, "--push", url, "--company", companyId];
  return spawnSync(collector, args, { env, encoding: "utf8" });
}

test("a pushed export reaches the company's profile, and counts once if pushed twice", async (t) => {
  const company = await newCompany(t);
  await company.configure({});
  const folder = writeExport(newFolder(t), ["Good morning", RULE, "Agreed"]);

  const first = push(folder, paperclip.url, company.id);
  assert.equal(first.status, 0, first.stderr);
  assert.match(first.stdout, /Kiki confirmed/);
  const profile = await company.route("GET", "/profile");
  assert.equal(profile.messages, 3);
  assert.deepEqual(
    profile.conventions.map(({ text }) => text),
    [RULE],
  );

  assert.equal(push(folder, paperclip.url, company.id).status, 0);
  const again = await company.route("GET", "/profile");
  assert.deepEqual([again.messages, again.conventions], [3, profile.conventions]);
});

test("a push to a mistyped company or address is a failure", async (t) => {
  const company = await newCompany(t);
  const folder = writeExport(newFolder(t), [RULE]);
  for (const [url, companyId] of [
    [paperclip.url, randomUUID()],
    [paperclip.url, "Acme"],
    [company.pageUrl, company.id],
  ]) {
    const { status, stderr } = push(folder, url, companyId);
    assert.equal(status, 1, `${url} ${companyId}`);
    assert.match(stderr, /did not confirm/);
  }
});

test("a push with a viewer's key, or with none, is refused and changes nothing", async (t) => {
  const company = await newCompany(t);
  const folder = writeExport(newFolder(t), [RULE]);
  for (const env of [{ PAPERCLIP_API_KEY: viewer.key }, {}]) {
    const { status, stderr } = push(folder, paperclip.url, company.id, env);
    assert.equal(status, 1, stderr);
    assert.match(stderr, /40[13]/);
  }
  assert.equal((await company.route("GET", "/profile")).messages, 0);
});
