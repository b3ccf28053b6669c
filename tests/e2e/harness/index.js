// What an end-to-end test starts from. Run the tests with `cargo xtask e2e [FILE…]`.

import { borrow, companyOn } from "./pool.js";

export * from "./own.js";

/**
 * A Paperclip without logins, with Kiki installed from its tarball. No other test file uses it
 * meanwhile. Kiki's jobs run only when a test triggers them, and then for every company.
 */
export const paperclip = await borrow("trusted");

export const newCompany = (t, name) => companyOn(paperclip, t, name);
