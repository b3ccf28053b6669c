/** A Chromium that can reach nothing but loopback. */

import { chromium } from "playwright-core";
import { fromXtask } from "./machine.ts";

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const startBrowser = () =>
  chromium.launch({
    executablePath: fromXtask("KIKI_CHROMIUM"),
    args: ["--disable-gpu", ...OFFLINE],
  });
