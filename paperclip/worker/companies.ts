/** The companies that the worker serves. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import type { Company } from "./company.ts";

// A job names no company, `companies.list` fails while any event is in scope, and Paperclip does
// not announce saved settings again after a crash. So their ids are stored.
const STORED = { scopeKind: "instance", stateKey: "companies" } as const;

const NOT_ARCHIVED = `
  select id, name from public.companies
  where id = any(string_to_array($1, ',')::uuid[]) and status <> 'archived'`;

// As text: state is stored under the id as it was spelled.
const EXISTS = "select 1 from public.companies where id::text = $1";

export class Companies {
  readonly #paperclip: PluginContext;
  readonly #open: (id: string) => Company;
  readonly #byId = new Map<string, Company>();
  readonly #withSettings = new Set<string>();

  constructor(paperclip: PluginContext, open: (id: string) => Company) {
    this.#paperclip = paperclip;
    this.#open = open;
  }

  get(id: string): Company {
    const company = this.#byId.get(id) ?? this.#open(id);
    this.#byId.set(id, company);
    return company;
  }

  async find(id: string): Promise<Company | undefined> {
    const exists = this.#byId.has(id) || (await this.#paperclip.db.query(EXISTS, [id])).length > 0;
    return exists ? this.get(id) : undefined;
  }

  async settingsSaved(id: string) {
    this.get(id).tokens.forget();
    this.#withSettings.add(id);
    await this.#mergeWithStored();
  }

  /** The companies that have saved settings and have not been archived or deleted since. */
  async served() {
    await this.#mergeWithStored();
    const ids = [...this.#withSettings].join();
    const rows = await this.#paperclip.db.query<{ id: string; name: string }>(NOT_ARCHIVED, [ids]);
    for (const [id, company] of this.#byId) {
      if (!rows.some((row) => row.id === id)) company.socket.close();
    }
    return rows.map(({ id, name }) => ({ company: this.get(id), name }));
  }

  async #mergeWithStored() {
    const stored = await storedIds(this.#paperclip);
    for (const id of stored) this.#withSettings.add(id);
    if (this.#withSettings.size > stored.length) {
      await this.#paperclip.state.set(STORED, { version: 1, ids: [...this.#withSettings] });
    }
  }
}

export async function storedIds(paperclip: PluginContext): Promise<string[]> {
  const stored = (await paperclip.state.get(STORED)) as { ids?: string[] } | null;
  return stored?.ids ?? [];
}
