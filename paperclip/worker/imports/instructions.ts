/** An agent's instructions file. The SDK has no call for it, but the worker shares Paperclip's disk. */

import { randomUUID } from "node:crypto";
import {
  access,
  chmod,
  constants,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { HostFailure, messageOf, noneIfMissing, refused } from "../errors.ts";

const LARGEST_FILE_MB = 4;

export async function readInstructions(path: string): Promise<Uint8Array | undefined> {
  const file = await stat(path).catch(noneIfMissing);
  if (!file?.isFile()) return undefined;
  if (file.size > LARGEST_FILE_MB * 2 ** 20) {
    throw refused(`${path} is larger than ${LARGEST_FILE_MB} MB`);
  }
  return new Uint8Array(await readFile(path));
}

export async function replaceInstructions(path: string, expected: Uint8Array, content: Uint8Array) {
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
