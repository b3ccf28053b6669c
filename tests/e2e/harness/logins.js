// Use in place of `index.js` to test on a Paperclip with logins.

import { borrow, companyOn } from "./pool.js";

export * from "./own.js";

/** As in `index.js`. Its `api` is the instance admin's. */
export const paperclip = await borrow("logins");

/** Each has an `id`, a `name`, a board `key` and the `cookies` of a session. */
export const { admin, operator, viewer } = paperclip.people;

/** All three are its members. `company.as("viewer")` makes its calls as one of them. */
export const newCompany = (t, name) => companyOn(paperclip, t, name);
