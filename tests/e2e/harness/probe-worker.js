// A plugin with Kiki's imports and no component: its one route calls the import that it is told to.

import { deserialize, serialize } from "node:v8";
import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";
import { Company } from "../../../paperclip/worker/company.ts";
import { toHostError } from "../../../paperclip/worker/errors.ts";
import { importsFor } from "../../../paperclip/worker/imports/index.ts";

let paperclip;
const companies = new Map();

const plugin = definePlugin({
  async setup(context) {
    paperclip = context;
  },
  async onApiRequest({ companyId, body }) {
    if (!companies.has(companyId)) companies.set(companyId, new Company(paperclip, companyId));
    const [from, name, args] = deserialize(Buffer.from(body.call, "base64"));
    const call = async () => importsFor(companies.get(companyId))[from][name](...args);
    const answer = await call().then(
      (value) => ({ value }),
      (error) => ({ error: toHostError(error) }),
    );
    return { body: { answer: serialize(answer).toString("base64") } };
  },
});

runWorker(plugin, import.meta.url);
