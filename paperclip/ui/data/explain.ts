/** Paperclip's own answers about a plugin, in words that say what to do. Kiki's need no help. */

const EXPLAINED: [said: RegExp, meant: string][] = [
  [
    /^(Unauthorized|Board access required|(Board )?authentication required)$/i,
    "You are signed out of Paperclip. Reload the page and sign in again.",
  ],
  [/^Viewer access is read-only/, "Your role in this company is viewer, which can change nothing."],
  [
    /^Plugin (not found|is not ready)/,
    "Kiki is switched off or did not start. An admin can enable it in Paperclip's plugin settings.",
  ],
  [
    /^(Plugin worker|Worker) .*(not running|exited|stopped|crashed)/,
    "Kiki is not running. Paperclip usually starts it again within a minute.",
  ],
  [
    /^Configuration does not match/,
    "Paperclip refuses a setting that another version of Kiki saved. Fix or remove the marked one.",
  ],
  [/^RPC call .* timed out/, "Kiki took too long to answer."],
  [/^Plugin API route not found/, "This page is from another version of Kiki. Reload it."],
  [/^Plugin API request body is too large/, "That is too long to send."],
];

export function explain(error: string) {
  return EXPLAINED.find(([said]) => said.test(error))?.[1] ?? error;
}
