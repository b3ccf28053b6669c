/** One company in a throwaway Paperclip: seeding it, driving Kiki in it and reading what happened. */

import { setTimeout as sleep } from "node:timers/promises";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import type * as Shared from "@paperclipai/shared";
import { acpAdapter, processAdapter } from "./agents.ts";
import type { Behaviour, ProcessBehaviour } from "./agents.ts";
import type { Api } from "./api.ts";
import type { Role } from "./logins.ts";
import { SERVER_USER } from "./machine.ts";
import { Model } from "./model/model.ts";
import type { Paperclip } from "./paperclip.ts";
import { PROGRAMS } from "./programs.ts";
import type { Program } from "./programs.ts";
import { until } from "./wait.ts";

/** Further fields for Paperclip's API, as it names them. */
type Fields = Record<string, unknown>;
type AgentOptions<OnWake> = { onWake?: OnWake; data?: unknown; adapterConfig?: Fields } & Fields;
type RealAgentOptions = { model?: Model; env?: Fields; adapterConfig?: Fields } & Fields;
interface HasId {
  id: string;
}

const isOpen = ({ status }: { status: string }) =>
  ["queued", "running", "scheduled_retry"].includes(status);

export class Company {
  readonly paperclip: Paperclip;
  readonly id: string;
  readonly api: Api;
  /** Kiki's page, for a browser. */
  readonly pageUrl: string;
  readonly #record: Shared.Company;

  constructor(paperclip: Paperclip, record: Shared.Company, api = paperclip.api) {
    this.#record = record;
    this.paperclip = paperclip;
    this.id = record.id;
    this.api = api;
    this.pageUrl = `${paperclip.url}/${record.issuePrefix}/kiki`;
  }

  /** The same company as a member sees it, on a Paperclip with logins. */
  as(role: Role) {
    return new Company(this.paperclip, this.#record, this.paperclip.apiAs(role));
  }

  /**
   * An agent on Paperclip's default engine that runs `onWake` in place of a model. `behave` changes
   * that for later runs, and `prompts()` are what Paperclip sent to the script.
   */
  async agent(
    name: string,
    { onWake = "silent", data, adapterConfig, ...fields }: AgentOptions<Behaviour> = {},
  ) {
    const { adapter, behave, prompts } = acpAdapter(this.paperclip);
    behave(onWake, data);
    const config = { adapterConfig: { ...adapter.adapterConfig, ...adapterConfig } };
    return {
      ...(await this.#add<Shared.Agent>("agents", { name, ...adapter, ...config, ...fields })),
      behave,
      prompts,
    };
  }

  /** An agent that is a plain command, with no instructions file. */
  async processAgent(
    name: string,
    { onWake = "silent", data, ...fields }: AgentOptions<ProcessBehaviour> = {},
  ) {
    const { adapter, behave } = processAdapter(this.paperclip);
    behave(onWake, data);
    return {
      ...(await this.#add<Shared.Agent>("agents", { name, ...adapter, ...fields })),
      behave,
    };
  }

  /** The real Claude Code or Codex. It finishes its issues, unless it is given another `model`. */
  async realAgent(
    name: string,
    program: Program,
    { model, env, adapterConfig, ...fields }: RealAgentOptions = {},
  ) {
    model ??= await Model.start();
    const adapter = PROGRAMS[program](this.paperclip, model);
    const own = adapter.adapterConfig;
    const config = { adapterConfig: { ...own, ...adapterConfig, env: { ...own.env, ...env } } };
    return {
      ...(await this.#add<Shared.Agent>("agents", { name, ...adapter, ...config, ...fields })),
      model,
    };
  }

  /** A project whose workspace, `cwd`, is a git repository with these files. */
  async project(name: string, files: Record<string, string> = {}) {
    const cwd = this.paperclip.folder(files);
    execFileSync("git", ["init", "--quiet"], {
      ...SERVER_USER,
      cwd,
      env: { PATH: process.env.PATH },
    });
    const workspace = { name, cwd, isPrimary: true };
    return { ...(await this.#add<Shared.Project>("projects", { name, workspace })), cwd };
  }

  /** An issue that a person creates. Paperclip wakes its assignee, if it has one. */
  issue(title: string, fields: Fields = {}) {
    return this.#add<Shared.Issue>("issues", { title, ...fields });
  }

  /** An `in_progress` issue whose assignment woke nobody, which Paperclip itself never recovers. */
  async stalledIssue(title: string, assignee: HasId, fields: Fields = {}) {
    const issue = await this.issue(title, { ...fields, status: "backlog" });
    const [stalled] = await this.paperclip.sql<{ status: Shared.IssueStatus }>(
      "update issues set assignee_agent_id = $2, status = $3, started_at = now() where id = $1 returning status",
      issue.id,
      assignee.id,
      fields.status ?? "in_progress",
    );
    return { ...issue, ...stalled, assigneeAgentId: assignee.id };
  }

  /** A run that no agent made, with these columns of `heartbeat_runs`. It succeeded unless they differ. */
  async seedRun(agent: HasId, issue?: HasId, columns: Fields = {}) {
    // Runs that end in the same millisecond have no order.
    await sleep(2);
    const now = new Date();
    const row = {
      ...{ company_id: this.id, agent_id: agent.id, status: "succeeded" },
      ...{ started_at: now, finished_at: now, context_snapshot: { issueId: issue?.id } },
      ...columns,
    };
    const names = Object.keys(row).join();
    const [run] = await this.paperclip.sql<HasId>(
      `insert into heartbeat_runs (${names})
      select ${names} from json_populate_record(null::heartbeat_runs, $1::text::json) returning id`,
      JSON.stringify(row),
    );
    return run as HasId;
  }

  /** Moves all that has happened on an issue into the past, by an interval such as `67 hours`. */
  async backdate(issue: HasId, interval: string) {
    const earlier = (...columns: string[]) =>
      columns.map((column) => `${column} = ${column} - $2::text::interval`).join();
    await this.paperclip.sql(
      `with comments as (update issue_comments set ${earlier("created_at", "updated_at")} where issue_id::text = $1),
        log as (update activity_log set ${earlier("created_at")} where entity_id = $1),
        runs as (update heartbeat_runs set ${earlier("created_at", "started_at", "last_output_at", "finished_at")}
          where context_snapshot->>'issueId' = $1)
      update issues set ${earlier("created_at", "updated_at", "started_at")} where id::text = $1`,
      issue.id,
      interval,
    );
  }

  /** Makes Paperclip do now what it would within a minute: its retries and its own recovery. */
  async hurry() {
    await this.paperclip.sql(
      // Paperclip cancels a retry that comes before the failed run has let go of its environment.
      `update heartbeat_runs set scheduled_retry_at = now() where company_id = $1
      and status = 'scheduled_retry' and scheduled_retry_at < now() + interval '5 minutes'
      and not exists (select from environment_leases lease
        where lease.heartbeat_run_id = retry_of_run_id and lease.released_at is null)`,
      this.id,
    );
    this.paperclip.startOwnSweep();
  }

  /** Hurries Paperclip until `check` gives something truthy, and returns that. */
  hurryUntil<Value>(what: string, check: () => Value | Promise<Value>) {
    const checkOrHurry = async () => (await check()) || (await this.hurry(), false as const);
    return until(what, checkOrHurry, { timeoutMs: 240_000, everyMs: 1_000 });
  }

  /** Hurries Paperclip until the company has had this many runs, and none is live or to come. */
  async settle(atLeast = 0) {
    let calm = 0;
    // Three times in a row, since a retry or a follow-up comes just after its run has ended.
    await this.hurryUntil("the runs have ended", async () => {
      const runs = await this.runs();
      calm = runs.length < atLeast || runs.some(isOpen) ? 0 : calm + 1;
      return calm >= 3;
    });
  }

  /** A reference to a new secret, for a token in the settings. */
  async secret(value: string) {
    const { id } = await this.#add<HasId>("secrets", { name: `secret-${randomUUID()}`, value });
    return { type: "secret_ref", secretId: id };
  }

  /** Saves Kiki's settings, all at once, as the admin form does. */
  async configure(configJson: Fields) {
    await this.api("POST", "/plugins/kiki/config", { companyId: this.id, configJson });
  }

  /** Runs one of Kiki's jobs now and waits for it. Throws unless it succeeded for this company. */
  async runJob(key: string) {
    const run = await this.paperclip.kiki.runJob(key);
    const error = run.error ?? "";
    const isAnothers = /^[^\n]* \([0-9a-f-]{36}\): /.test(error) && !error.includes(this.id);
    if (run.status === "failed" && !isAnothers) throw new Error(`The ${key} job failed: ${error}`);
    return run;
  }

  /** Runs a job again and again until `check` gives something truthy, and returns that. */
  async runJobUntil<Value>(key: string, what: string, check: () => Value | Promise<Value>) {
    const runAndCheck = async () => {
      await this.runJob(key);
      return check();
    };
    return until(what, runAndCheck, { timeoutMs: 180_000, everyMs: 1_000 });
  }

  /** Calls a route of Kiki's as the board. `input` is its query or its body. */
  route<Body = unknown>(method: "GET" | "POST", path: string, input: Fields = {}) {
    const fields = { companyId: this.id, ...input };
    const query = method === "GET" ? `?${new URLSearchParams(fields).toString()}` : "";
    return this.api<Body>(method, `/plugins/kiki/api${path}${query}`, fields);
  }

  status<Status = unknown>() {
    return this.route<Status>("GET", "/status");
  }

  reread(issue: HasId) {
    return this.api<Shared.Issue>("GET", `/issues/${issue.id}`);
  }

  /**
   * Confirms that the issue's stopped run did nothing. Paperclip may file one run several times,
   * and answers 409 if it has done so since the issue was read.
   */
  async reconcile(issue: HasId) {
    await until("the stopped run is reconciled", async () => {
      const blocker = (await this.reread(issue)).executionBlocker;
      if (!blocker?.recoveryActionId) return true;
      await this.api("POST", `/issues/${issue.id}/recovery-actions/resolve`, {
        ...{ actionId: blocker.recoveryActionId, outcome: "restored", sourceIssueStatus: "todo" },
        executionReconciliation: {
          ...{ runId: blocker.runId, providerStopped: true, actionOutcome: "not_performed" },
          outcomeEvidence: "The run stopped before it did anything.",
        },
      });
      return false;
    });
  }

  /** Waits until the issue has this status. */
  async becomes(issue: HasId, status: Shared.IssueStatus) {
    const hasIt = async () => (await this.reread(issue)).status === status;
    await until(`the issue is ${status}`, hasIt, { everyMs: 500 });
  }

  /** Oldest first. */
  comments(issue: HasId) {
    return this.api<Shared.IssueComment[]>("GET", `/issues/${issue.id}/comments?order=asc`);
  }

  /** The company's runs, or one issue's, oldest first. */
  runs(issue?: HasId) {
    return this.paperclip.sql<{
      id: string;
      agentId: string;
      status: string;
      startedAt: Date | null;
      issueId: string | null;
      wakeReason: string | null;
      errorCode: string | null;
      error: string | null;
    }>(
      `select id, agent_id as "agentId", status, created_at as "createdAt", started_at as "startedAt",
        error_code as "errorCode", error,
        context_snapshot->>'issueId' as "issueId", context_snapshot->>'wakeReason' as "wakeReason"
      from heartbeat_runs where company_id = $1 and ($2::text is null or context_snapshot->>'issueId' = $2)
      order by created_at`,
      this.id,
      issue?.id ?? null,
    );
  }

  /** The runs that are live or still to come. */
  async openRuns() {
    return (await this.runs()).filter(isOpen);
  }

  /** What Kiki wrote to the activity log, its comments, updates and wakes included, oldest first. */
  async kikiActivity(issue?: HasId) {
    return this.paperclip.sql<{ action: string; details: Fields; createdAt: Date }>(
      `select action, details, entity_id as "entityId", created_at as "createdAt" from activity_log
      where company_id = $1 and details->>'sourcePluginKey' = 'kiki' and ($2::text is null or entity_id = $2)
      order by created_at`,
      this.id,
      issue?.id ?? null,
    );
  }

  /** Kiki's issue wakes that Paperclip answered, oldest first. A declined one has no `runId`. */
  async wakes(issue?: HasId) {
    const activity = await this.kikiActivity(issue);
    return activity
      .filter(({ action }) => action === "issue.assignment_wakeup_requested")
      .map(
        ({ details }) =>
          details as { assigneeAgentId: string; runId: string | null; reason: string },
      );
  }

  /** Kiki and Paperclip both leave an archived company alone, and its runs are cancelled. */
  async archive() {
    // Paperclip answers 409 if a run ends by itself while it is being cancelled.
    const archive = () => this.api("POST", `/companies/${this.id}/archive`);
    await until("the company is archived", archive, { timeoutMs: 60_000 });
  }

  #add<Added>(kind: string, fields: Fields) {
    return this.api<Added>("POST", `/companies/${this.id}/${kind}`, fields);
  }
}
