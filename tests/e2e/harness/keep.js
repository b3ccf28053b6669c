// `cargo xtask pool`: keeps the tests' servers running from one run of the tests to the next.

import { startLender } from "./lender.js";

const lender = await startLender();
console.log(`Run tests with KIKI_E2E_POOL=${lender.port} set. Ctrl-C removes the servers.`);
await new Promise((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
});
await lender.stop();
process.exit();
