import { readFileSync } from "node:fs";
import type { Paperclip } from "../sandbox/paperclip.ts";

/** The most that Kiki's worker has had resident since it started. Linux alone keeps this. */
export async function peakMegabytes(paperclip: Paperclip): Promise<number> {
  const status = readFileSync(`/proc/${await paperclip.kiki.ready()}/status`, "utf8");
  return (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6;
}
