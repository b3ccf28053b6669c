/** The companies that the worker serves. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { PLUGIN_RPC_ERROR_CODES } from "@paperclipai/plugin-sdk/protocol";
import type { Company } from "./company.ts";
import { codeOf } from "./errors.ts";
import { isUuid } from "./imports/rows.ts";

// A job names no company, `companies.list` fails while any event is in scope, and Paperclip does
// not announce saved settings again after a crash. So their ids are stored.
const STORED = { scopeKind: "instance", stateKey: "companies" } as const;

const NOT_ARCHIVED = `
  select id, name from public.companies
  where id = any(string_to_array($1, ',')::uuid[]) and status <> 'archived'`;

const ALL = "select id from public.companies";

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
    // Only a job may ask about other companies, so a damaged list is left to the next one.
    const stored = await storedIds(this.#paperclip);
    if (stored) await this.#mergeWith(stored);
  }

  /** The companies that have saved settings and have not been archived or deleted since. */
  async served() {
    await this.#mergeWith((await storedIds(this.#paperclip)) ?? (await this.#rebuild()));
    const ids = [...this.#withSettings].join();
    const rows = await this.#paperclip.db.query<{ id: string; name: string }>(NOT_ARCHIVED, [ids]);
    for (const [id, company] of this.#byId) {
      if (!rows.some((row) => row.id === id)) company.socket.close();
    }
    return rows.map(({ id, name }) => ({ company: this.get(id), name }));
  }

  async #mergeWith(stored: string[]) {
    for (const id of stored) this.#withSettings.add(id);
    if (this.#withSettings.size > stored.length) await this.#store([...this.#withSettings]);
  }

  /** Paperclip lets a job read the settings of just those companies that have saved some. */
  async #rebuild(): Promise<string[]> {
    const ids: string[] = [];
    for (const { id } of await this.#paperclip.db.query<{ id: string }>(ALL)) {
      try {
        await this.#paperclip.config.get(id);
        ids.push(id);
      } catch (error) {
        if (codeOf(error) !== PLUGIN_RPC_ERROR_CODES.INVOCATION_SCOPE_DENIED) throw error;
      }
    }
    await this.#store(ids);
    this.#paperclip.logger.warn("The list of companies was damaged, and has been rebuilt.");
    return ids;
  }

  #store(ids: string[]) {
    return this.#paperclip.state.set(STORED, { version: 1, ids });
  }
}

/** None if the list is damaged. */
export async function storedIds(paperclip: PluginContext): Promise<string[] | undefined> {
  const stored = (await paperclip.state.get(STORED)) as { ids?: unknown } | null;
  if (stored === null) return [];
  const { ids } = stored;
  return Array.isArray(ids) && ids.every(isUuid) ? [...new Set(ids)] : undefined;
}
