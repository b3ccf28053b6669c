/** Paperclip's entry point: turns jobs, routes and events into hooks. */

import { AsyncLocalStorage } from "node:async_hooks";
import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";
import type { PluginApiRequestInput, PluginContext } from "@paperclipai/plugin-sdk";
import { Bridge } from "./bridge/bridge.ts";
import { Companies } from "./companies.ts";
import { Company } from "./company.ts";
import { messageOf } from "./errors.ts";
import { importsFor } from "./imports/index.ts";
import { withoutTokens } from "./settings.ts";
import type { Exports, Hooks } from "./wit.ts";

const bridge = new Bridge({
  thread: new URL("thread.js", import.meta.url),
  component: new URL("component/", import.meta.url),
});

// The SDK keeps a handler's company scope in its async context, and the scope ends with the
// handler. A reaction can come long after the route that opened its socket.
const outsideHandlers = AsyncLocalStorage.snapshot();

let companies: Companies;

function hook<Name extends keyof Exports>(
  company: Company,
  name: Name,
  ...args: Parameters<Exports[Name]>
) {
  return company.inTurn(() => bridge.run(importsFor(company), name, ...args));
}

function openCompany(paperclip: PluginContext, id: string): Company {
  const company = new Company(paperclip, id, (reaction) => {
    outsideHandlers(() => hook(company, "onReaction", reaction)).catch((error: unknown) => {
      paperclip.logger.error(`A reaction failed: ${messageOf(error)}`, { companyId: id });
    });
  });
  return company;
}

async function runJob(key: string, manual: boolean) {
  const failures: string[] = [];
  const run = (company: Company) =>
    key === "heartbeat"
      ? hook(company, "onHeartbeat")
      : hook(company, "onSchedule", key as Hooks.Job, manual);
  await Promise.all(
    (await companies.served()).map(({ company, name }) =>
      run(company).catch((error: unknown) => {
        failures.push(`${name} (${company.id}): ${messageOf(error)}`);
      }),
    ),
  );
  if (failures.length > 0) throw new Error(failures.join("\n"));
}

function toRequest({ routeKey, actor, query, body }: PluginApiRequestInput): Hooks.Request {
  return {
    route: routeKey,
    caller:
      actor.actorType === "user"
        ? { tag: "board", val: actor.actorId }
        : { tag: "agent", val: { id: actor.actorId, run: actor.runId ?? undefined } },
    query: Object.entries(query).flatMap(([name, values]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
    body: JSON.stringify(body ?? null),
  };
}

const plugin = definePlugin({
  multiCompanyConfig: true,

  setup(paperclip) {
    companies = new Companies(paperclip, (id) => openCompany(paperclip, id));
    for (const { jobKey } of paperclip.manifest.jobs ?? []) {
      paperclip.jobs.register(jobKey, ({ trigger }) => runJob(jobKey, trigger === "manual"));
    }
    paperclip.events.on("agent.created", ({ companyId }) =>
      hook(companies.get(companyId), "onSchedule", "guidance", false),
    );
    return Promise.resolve();
  },

  async onConfigChanged(_settings, context) {
    if (context?.companyId) await companies.settingsSaved(context.companyId);
  },

  async onValidateConfig(settings) {
    const { body } = await bridge.run({}, "onRequest", {
      route: "check-settings",
      caller: { tag: "board", val: "" },
      query: [],
      body: withoutTokens(settings),
    });
    const { errors, warnings } = JSON.parse(body) as { errors: string[]; warnings: string[] };
    return { ok: errors.length === 0, errors, warnings };
  },

  async onApiRequest(input) {
    // Paperclip lets an admin name any company, even one that does not exist.
    const company = await companies.find(input.companyId);
    if (!company) return { status: 404, body: { error: "Paperclip has no company with that id." } };
    const { status, body } = await hook(company, "onRequest", toRequest(input));
    return { status, body: JSON.parse(body) as unknown };
  },
});

runWorker(plugin, import.meta.url);
