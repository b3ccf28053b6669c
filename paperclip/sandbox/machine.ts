/** What a throwaway server needs from this machine. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";

const idOfNobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));

/** Who Paperclip runs as, if not us: Postgres refuses root. */
export const SERVER_USER =
  process.getuid?.() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : undefined;

/** Lets Paperclip and its agents use what we wrote. */
export function giveToServer(path: string) {
  if (SERVER_USER) execFileSync("chown", ["-R", `${SERVER_USER.uid}:${SERVER_USER.gid}`, path]);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Something that `cargo xtask` passes, such as `KIKI_TARBALL`. */
export function fromXtask(name: string): string {
  const path = process.env[name];
  if (!path) throw new Error(`${name} is not set: run this through \`cargo xtask\``);
  return path;
}
