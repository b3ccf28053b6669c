/** An agent's instructions file. The SDK has no call for it, but the worker shares Paperclip's disk. */

import { randomUUID } from "node:crypto";
import {
  access,
  chmod,
  constants,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Company } from "../company.ts";
import { HostFailure, messageOf, noneIfMissing, refused } from "../errors.ts";
import type { Instructions, Served } from "../wit.ts";
import { uuid } from "./rows.ts";

const LARGEST_FILE_MB = 4;
const MOST_NEIGHBOURS = 50;

// Only these keys: the rest of an adapter's settings can hold secrets.
export const INSTRUCTIONS = `
  nullif(trim(a.adapter_config->>'instructionsFilePath'), '') as file,
  a.adapter_config->>'cwd' as cwd`;

export interface InstructionsRow {
  file: string | null;
  cwd: string | null;
}

const ONE_AGENT = `select ${INSTRUCTIONS}, a.adapter_type,
    a.adapter_config->>'instructionsRootPath' as root
  from public.agents a where a.company_id = $1 and a.id = $2`;

interface Row extends InstructionsRow {
  adapter_type: string;
  root: string | null;
}

/** Paperclip gives these no file. */
const NOT_READERS = ["process", "http", "openclaw_gateway"];

/** Beside an agent's folder where Paperclip keeps its files in object storage and restores them. */
const MARKS_OF_A_COPY = ["durable-generation", "durable-adoption.json"];

export function instructionsPath({ file, cwd }: InstructionsRow): string | undefined {
  if (file === null) return undefined;
  if (isAbsolute(file)) return file;
  return cwd && isAbsolute(cwd) ? resolve(cwd, file) : undefined;
}

export function instructions(company: Company): Served<typeof Instructions> {
  return {
    async locate(agent) {
      const [row] = await company.query<Row>(ONE_AGENT, uuid(agent));
      if (!row) throw new HostFailure({ tag: "not-found" });
      const path = instructionsPath(row);
      const entry = path && (await realpath(path).catch(noneIfMissing));
      if (!entry) return { entry: undefined, isReadByAgent: false, neighbours: [] };
      const root = row.root && isAbsolute(row.root) ? row.root : dirname(entry);
      const isReadByAgent = !NOT_READERS.includes(row.adapter_type) && !(await isCopy(root));
      return { entry, isReadByAgent, neighbours: await neighboursOf(entry, root) };
    },
    read: readInstructions,
    write: replaceInstructions,
  };
}

async function isCopy(root: string) {
  const marks = await readdir(join(dirname(root), "file-sync")).catch((): string[] => []);
  return MARKS_OF_A_COPY.some((mark) => marks.includes(mark));
}

async function neighboursOf(entry: string, root: string) {
  const folders = new Set([dirname(entry), await realpath(root).catch(() => dirname(entry))]);
  const list = (folder: string) => readdir(folder, { withFileTypes: true }).catch(() => []);
  return (await Promise.all([...folders].map(list)))
    .flat()
    .filter((file) => file.isFile() && /\.md$/i.test(file.name))
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => path !== entry)
    .slice(0, MOST_NEIGHBOURS);
}

async function readInstructions(path: string): Promise<Uint8Array | undefined> {
  const file = await stat(path).catch(noneIfMissing);
  if (!file?.isFile()) return undefined;
  if (file.size > LARGEST_FILE_MB * 2 ** 20) {
    throw refused(`${path} is larger than ${LARGEST_FILE_MB} MB`);
  }
  return new Uint8Array(await readFile(path));
}

async function replaceInstructions(path: string, expected: Uint8Array, content: Uint8Array) {
  // A symbolic link stays one.
  const file = await realpath(path).catch(noneIfMissing);
  if (file === undefined) throw new HostFailure({ tag: "not-found" });
  const draft = join(dirname(file), `.${basename(file)}.${randomUUID()}`);
  try {
    // A rename would replace a file that its owner made read-only.
    await access(file, constants.W_OK);
    await writeFile(draft, content, { mode: 0o600, flush: true });
    await chmod(draft, (await stat(file)).mode);
    if (!(await readFile(file)).equals(expected)) throw new Error(`${path} was edited meanwhile`);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw refused(messageOf(error));
  }
}
