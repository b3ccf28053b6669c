/** A running throwaway Paperclip, as its admin sees it. */

import { hash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { apiAt } from "./api.ts";
import type { Api } from "./api.ts";
import { Company } from "./company.ts";
import { inviteMembers, sessionApi } from "./logins.ts";
import type { People, Role } from "./logins.ts";
import { fromXtask, giveToServer } from "./machine.ts";
import { Plugin } from "./plugin.ts";

export interface Address {
  url: string;
  home: string;
  databasePort: number;
  /** The server's process, while it runs. */
  pid?: number;
  /** Only with logins. */
  people?: People;
}

interface Database {
  unsafe: (sql: string, parameters: unknown[]) => Promise<unknown[]>;
}

/** With Paperclip's own driver. Idle connections close, so they keep no process alive. */
function connect(port: number) {
  const require = createRequire(join(fromXtask("KIKI_PAPERCLIP"), "package.json"));
  const postgres = require("postgres") as (url: string, options: object) => Database;
  const url = `postgres://paperclip:paperclip@127.0.0.1:${port}/paperclip`;
  return postgres(url, { max: 3, idle_timeout: 2, onnotice: () => undefined });
}

export class Paperclip {
  readonly address: Address;
  readonly url: string;
  readonly home: string;
  readonly kiki: Plugin;
  #database?: Database;

  constructor(address: Address) {
    this.address = address;
    this.url = address.url;
    this.home = address.home;
    this.kiki = new Plugin(this.api, "kiki");
  }

  readonly api: Api = (...request) =>
    (this.address.people ? this.apiAs("admin") : apiAt(this.url))(...request);

  get people(): People {
    if (!this.address.people) throw new Error("This Paperclip has no logins");
    return this.address.people;
  }

  apiAs(role: Role): Api {
    return sessionApi(this.url, this.people[role]);
  }

  /** Installs the npm tarball, as an operator without the checkout would, in place of any other. */
  async installKiki(tarball = fromXtask("KIKI_TARBALL")) {
    const plugins = await this.api<{ pluginKey: string }[]>("GET", "/plugins");
    if (plugins.some(({ pluginKey }) => pluginKey === "kiki")) {
      await this.api("DELETE", "/plugins/kiki?purge=true");
    }
    rmSync(this.#installedMark, { force: true });
    const version = `file:${this.copyIn(tarball)}`;
    await this.api("POST", "/plugins/install", { packageName: "paperclip-plugin-kiki", version });
    await this.kiki.ready();
    writeFileSync(this.#installedMark, checksum(tarball));
  }

  /** Whether `installKiki` last installed the package as it is now. */
  hasKiki() {
    const installed = existsSync(this.#installedMark) && readFileSync(this.#installedMark, "utf8");
    return installed === checksum(fromXtask("KIKI_TARBALL"));
  }

  /** Puts `scripts/` where the server's user can read them, as JavaScript, which starts faster. */
  buildScripts() {
    const outdir = join(this.home, "sandbox");
    buildSync({
      entryPoints: [join(import.meta.dirname, "scripts/*.ts")],
      ...{ outdir, bundle: true, format: "esm", platform: "node" },
    });
    writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
    giveToServer(outdir);
  }

  /** Copies a file to where Paperclip can read it, and returns its path there. */
  copyIn(file: string): string {
    const copy = join(this.folder(), basename(file));
    copyFileSync(file, copy);
    giveToServer(copy);
    return copy;
  }

  /** With logins, the operator and the viewer are its members. */
  async createCompany(name: string): Promise<Company> {
    const company = new Company(this, await this.api("POST", "/companies", { name }));
    if (this.address.people) await inviteMembers(this.url, this.people, company.id);
    return company;
  }

  /** Starts Paperclip's own recovery sweep, which otherwise comes every 30 seconds. */
  startOwnSweep() {
    if (this.address.pid) process.kill(this.address.pid, "SIGUSR2");
  }

  /** Kiki's jobs then run only when they are triggered, until Kiki is installed again. */
  async stopSchedule() {
    await this.sql("update plugin_jobs set next_run_at = now() + interval '1 year'");
  }

  /** A new folder that Paperclip can use, with these texts by relative path. */
  folder(files: Record<string, string> = {}): string {
    const folder = mkdtempSync(join(this.home, "files-"));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    giveToServer(folder);
    return folder;
  }

  /** For what the API cannot seed, such as the past or thousands of rows. */
  async sql<Row = unknown>(statement: string, ...parameters: unknown[]): Promise<Row[]> {
    this.#database ??= connect(this.address.databasePort);
    return [...(await this.#database.unsafe(statement, parameters))] as Row[];
  }

  /** All that the server has printed, the worker's log included. */
  log(): string {
    return readFileSync(join(this.home, "server.log"), "utf8");
  }

  get #installedMark() {
    return join(this.home, "kiki.sha256");
  }
}

const checksum = (file: string) => hash("sha256", readFileSync(file));
