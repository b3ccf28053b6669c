import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { PLUGIN_RPC_ERROR_CODES } from "@paperclipai/plugin-sdk/protocol";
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

  const newcomer = randomUUID();
  await newWorker().settingsSaved(newcomer);
  const served = (await newWorker().served()).map(({ company }) => company.id);
  assert.deepEqual(served.toSorted(), [...fixture.ids, newcomer].toSorted());
});

for (const damaged of ["text", 7, {}, { ids: "one" }, { ids: [randomUUID(), "not an id"] }]) {
  test(`a list of companies that reads ${JSON.stringify(damaged).slice(0, 14)} is rebuilt`, async () => {
    const [saved, unsaved, newcomer] = [randomUUID(), randomUUID(), randomUUID()];
    let [stored, code] = [damaged, PLUGIN_RPC_ERROR_CODES.TIMEOUT];
    const paperclip = {
      state: { get: async () => stored, set: async (_, value) => void (stored = value) },
      db: {
        query: async (_, [ids] = [[saved, unsaved].join()]) => ids.split(",").map((id) => ({ id })),
      },
      config: {
        get: async (id) => id === saved || Promise.reject(Object.assign(new Error(), { code })),
      },
      logger: { warn: () => undefined },
    };
    const companies = new Companies(paperclip, (id) => new Company(paperclip, id));
    await companies.settingsSaved(newcomer);
    await assert.rejects(companies.served(), { code }, "a failure is not taken for no settings");
    assert.equal(stored, damaged);

    code = PLUGIN_RPC_ERROR_CODES.INVOCATION_SCOPE_DENIED;
    await companies.served();
    assert.deepEqual(stored.ids.toSorted(), [saved, newcomer].toSorted());
  });
}
