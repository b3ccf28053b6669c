import assert from "node:assert/strict";
import { test } from "node:test";
import { Companies } from "../../paperclip/worker/companies.ts";
import { Company } from "../../paperclip/worker/company.ts";
import fixture from "./state/companies.v1.json" with { type: "json" };

test("a new worker serves the stored companies, and adds to them without losing one", async () => {
  let stored = fixture;
  const paperclip = {
    state: { get: async () => stored, set: async (_, value) => void (stored = value) },
    db: { query: async (_, [ids]) => ids.split(",").map((id) => ({ id })) },
  };
  const newWorker = () => new Companies(paperclip, (id) => new Company(paperclip, id));

  await newWorker().settingsSaved("newcomer");
  const served = (await newWorker().served()).map(({ company }) => company.id);
  assert.deepEqual(served.toSorted(), [...fixture.ids, "newcomer"]);
});
