/** The process of a throwaway Paperclip: on loopback, in a folder of its own. */

import { spawn } from "node:child_process";
import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signUpEveryone } from "./logins.ts";
import { freePort, fromXtask, giveToServer, SERVER_USER } from "./machine.ts";
import { Paperclip } from "./paperclip.ts";
import type { Address } from "./paperclip.ts";
import { until } from "./wait.ts";

const START_TIMEOUT_MS = 300_000;
const STOP_TIMEOUT_MS = 30_000;

export class Server extends Paperclip {
  readonly #secret = randomUUID();
  readonly #hasLogins: boolean;
  #process?: ChildProcess;

  private constructor(address: Address, hasLogins: boolean) {
    super(address);
    this.#hasLogins = hasLogins;
  }

  /** Makes its folder. Follow with `start`, and with `remove` whatever happens. */
  static async create({ logins = false } = {}): Promise<Server> {
    const home = mkdtempSync(join(tmpdir(), "kiki-paperclip-"));
    const url = `http://127.0.0.1:${await freePort()}`;
    const address: Address = { url, home, databasePort: await freePort() };
    const config = {
      $meta: { version: 1, updatedAt: new Date().toISOString(), source: "configure" },
      database: { embeddedPostgresPort: address.databasePort },
      logging: { mode: "file" },
      server: {},
    };
    writeFileSync(join(home, "config.json"), JSON.stringify(config));
    giveToServer(home);
    const server = new Server(address, logins);
    server.buildScripts();
    return server;
  }

  async start(environment: Record<string, string> = {}) {
    const entry = join(
      fromXtask("KIKI_PAPERCLIP"),
      "node_modules/@paperclipai/server/dist/index.js",
    );
    const log = openSync(this.#logFile, "a");
    const child = spawn(process.execPath, ["--import=./sandbox/clock.js", entry], {
      ...SERVER_USER,
      cwd: this.home,
      env: { ...this.#environment(), ...environment },
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    this.#process = child;
    const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
    const isUp = async () => (await this.api<{ status: string }>("GET", "/health")).status === "ok";
    await until("Paperclip is up", () => hasEnded() || isUp(), { timeoutMs: START_TIMEOUT_MS });
    if (hasEnded()) throw new Error(`Paperclip did not start:\n${this.log().slice(-2000)}`);
    this.address.pid = child.pid;
    if (this.#hasLogins) this.address.people ??= await signUpEveryone(this.url);
  }

  /** Stops it, Postgres included, and keeps its data. */
  async stop() {
    const child = this.#process;
    this.address.pid = undefined;
    if (child?.exitCode !== null || child.signalCode !== null) return;
    const ended = once(child, "exit");
    child.kill("SIGTERM");
    await Promise.race([ended, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    child.kill("SIGKILL");
    await ended;
    await this.#stopPostgres();
  }

  async remove() {
    await this.stop();
    await this.#stopPostgres();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Postgres outlives a server that ends while it is still starting. */
  async #stopPostgres() {
    const pidFile = join(this.home, ".paperclip/instances/default/db/postmaster.pid");
    const signal = (name: "SIGINT" | 0) => {
      try {
        return process.kill(parseInt(readFileSync(pidFile, "utf8")), name);
      } catch {
        return false;
      }
    };
    if (signal("SIGINT")) await until("Postgres has stopped", () => !signal(0));
  }

  get #logFile() {
    return join(this.home, "server.log");
  }

  #environment() {
    return {
      PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
      HOME: this.home,
      HOST: "127.0.0.1",
      PORT: new URL(this.url).port,
      PAPERCLIP_CONFIG: join(this.home, "config.json"),
      PAPERCLIP_DEPLOYMENT_MODE: this.#hasLogins ? "authenticated" : "local_trusted",
      PAPERCLIP_DEPLOYMENT_EXPOSURE: "private",
      PAPERCLIP_AUTH_RATE_LIMIT_ENABLED: "false",
      BETTER_AUTH_SECRET: this.#secret,
      // Paperclip's 30 seconds, with the mark by which `scripts/clock.ts` finds the timer.
      HEARTBEAT_SCHEDULER_INTERVAL_MS: "30001",
      PAPERCLIP_AGENT_JWT_SECRET: this.#secret,
      PAPERCLIP_MIGRATION_AUTO_APPLY: "true",
      PAPERCLIP_MIGRATION_PROMPT: "never",
      // Nothing leaves the machine.
      PAPERCLIP_TELEMETRY_DISABLED: "1",
      PAPERCLIP_UPDATE_CHECK: "0",
      PAPERCLIP_ANNOUNCEMENTS_ENABLED: "false",
      PAPERCLIP_DB_BACKUP_ENABLED: "false",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
  }
}
