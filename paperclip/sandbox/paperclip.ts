/** A running throwaway Paperclip, as its admin sees it. */

import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { apiAt } from "./api.ts";
import type { Api } from "./api.ts";
import { Company } from "./company.ts";
import { fromXtask, giveToServer } from "./machine.ts";
import { Plugin } from "./plugin.ts";

export interface Address {
  url: string;
  home: string;
  databasePort: number;
}

type Postgres = (url: string) => {
  unsafe: (sql: string, parameters: unknown[]) => Promise<unknown[]>;
  end: () => Promise<void>;
};

export class Paperclip {
  readonly address: Address;
  readonly url: string;
  readonly home: string;
  readonly api: Api;
  readonly kiki: Plugin;

  constructor(address: Address) {
    this.address = address;
    this.url = address.url;
    this.home = address.home;
    this.api = apiAt(address.url);
    this.kiki = new Plugin(this.api, "kiki");
  }

  /** Installs the npm tarball, as an operator without the checkout would. */
  async installKiki() {
    const tarball = join(this.home, "kiki.tgz");
    copyFileSync(fromXtask("KIKI_TARBALL"), tarball);
    giveToServer(tarball);
    const source = { packageName: "paperclip-plugin-kiki", version: `file:${tarball}` };
    await this.api("POST", "/plugins/install", source);
    await this.kiki.ready();
  }

  async createCompany(name: string): Promise<Company> {
    return new Company(this, await this.api("POST", "/companies", { name }));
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
    const postgres = createRequire(join(fromXtask("KIKI_PAPERCLIP"), "package.json"))(
      "postgres",
    ) as Postgres;
    const database = postgres(
      `postgres://paperclip:paperclip@127.0.0.1:${this.address.databasePort}/paperclip`,
    );
    try {
      return [...(await database.unsafe(statement, parameters))] as Row[];
    } finally {
      await database.end();
    }
  }

  /** All that the server has printed, the worker's log included. */
  log(): string {
    return readFileSync(join(this.home, "server.log"), "utf8");
  }
}
