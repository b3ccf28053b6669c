/** Paperclip's entry point: turns jobs, routes and events into hooks. */

import { AsyncLocalStorage } from "node:async_hooks";
import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";
import type { PluginApiRequestInput, PluginContext } from "@paperclipai/plugin-sdk";
import { Bridge } from "./bridge/bridge.ts";
import { Companies } from "./companies.ts";
import { Company } from "./company.ts";
import { withoutSql } from "./errors.ts";
import { actingUntil, onlyReading } from "./imports/guard.ts";
import { importsFor } from "./imports/index.ts";
import { Job } from "./jobs.ts";
import { callerOf, toRequest } from "./requests.ts";
import { withoutTokens } from "./settings.ts";
import { TurnMissed, Turns } from "./turns.ts";
import type { Hooks } from "./wit.ts";

// Paperclip gives up on a request after 30 s. One that has begun to act needs time to record it.
const START_WITHIN_MS = 18_000;
const ACT_WITHIN_MS = 25_000;

const MOST_WAITING_HOOKS = 50;

const bridge = new Bridge({
  thread: new URL("thread.js", import.meta.url),
  component: new URL("component/", import.meta.url),
});

// The SDK keeps a handler's company scope in its async context, and the scope ends with the
// handler. A reaction can come long after the route that opened its socket.
const outsideHandlers = AsyncLocalStorage.snapshot();

const turns = new Turns();

let companies: Companies;

function sweep(company: Company) {
  return turns.take(company.id, "sweep", async () => {
    const started = performance.now();
    await bridge.run(importsFor(company), "onHeartbeat").finally(() => {
      company.lastSweepMs = performance.now() - started;
    });
  });
}

function runScheduled(company: Company, job: Hooks.Job, manual: boolean) {
  const hook = () => bridge.run(importsFor(company), "onSchedule", job, manual);
  return turns.take(company.id, "job", hook);
}

function openCompany(paperclip: PluginContext, id: string): Company {
  /** The scheduled jobs catch up on whatever such a hook does not do. */
  function soon(what: string, hook: () => Promise<unknown>) {
    if (turns.waitingIn(id) >= MOST_WAITING_HOOKS) return;
    outsideHandlers(() => turns.take(id, "sweep", hook)).catch((error: unknown) => {
      paperclip.logger.error(`${what} failed: ${withoutSql(error)}`, { companyId: id });
    });
  }
  const company: Company = new Company(paperclip, id, {
    onReaction(reaction) {
      soon("A reaction", () => bridge.run(importsFor(company), "onReaction", reaction));
    },
    onWebhookBatch() {
      const hook = () => bridge.run(importsFor(company), "onSchedule", "webhook", false);
      soon("Recording the webhook's answer", hook);
    },
  });
  return company;
}

const failure = (status: number, error: string) => ({ status, body: { error } });

async function answer(input: PluginApiRequestInput) {
  const arrived = performance.now();
  // Paperclip lets an admin name any company, even one that does not exist.
  const company = await companies.find(input.companyId);
  if (!company) return failure(404, "Paperclip has no company with that id.");
  const caller = await callerOf(company, input.actor);
  if (!caller) return failure(403, "The request names a run that this company does not have.");
  const route = company.paperclip.manifest.apiRoutes?.find(
    ({ routeKey }) => routeKey === input.routeKey,
  );
  if (caller.tag === "agent" && route?.auth === "board") {
    return failure(
      403,
      "Only a board member may do this, and the request comes from an agent's run.",
    );
  }

  const isRead = input.method === "GET";
  const imports = isRead
    ? onlyReading(importsFor(company))
    : actingUntil(arrived + ACT_WITHIN_MS, importsFor(company));
  const { status, body } = await turns.take(
    company.id,
    isRead ? "read" : "request",
    () => bridge.run(imports, "onRequest", toRequest(input, caller)),
    arrived + START_WITHIN_MS - performance.now(),
  );
  return { status, body: JSON.parse(body) as unknown };
}

const plugin = definePlugin({
  multiCompanyConfig: true,

  setup(paperclip) {
    companies = new Companies(paperclip, (id) => openCompany(paperclip, id));
    for (const { jobKey } of paperclip.manifest.jobs ?? []) {
      const job = new Job((company, manual) =>
        jobKey === "heartbeat"
          ? sweep(company)
          : runScheduled(company, jobKey as Hooks.Job, manual),
      );
      paperclip.jobs.register(jobKey, async ({ trigger }) => {
        const served = await companies.served().catch((error: unknown) => {
          throw new Error(withoutSql(error));
        });
        await job.run(served, trigger === "manual");
      });
    }
    // A hire has no event of its own, but one that needs the board's approval has these two.
    const approvals = ["approval.created", "approval.decided"] as const;
    for (const event of ["agent.created", "agent.updated", ...approvals] as const) {
      paperclip.events.on(event, ({ companyId }) =>
        runScheduled(companies.get(companyId), "guidance", false),
      );
    }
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

  onApiRequest: (input) =>
    answer(input).catch((error: unknown) =>
      error instanceof TurnMissed
        ? failure(503, "Kiki is busy, and has changed nothing. Try again in a moment.")
        : failure(502, withoutSql(error)),
    ),
});

runWorker(plugin, import.meta.url);
