/** What each secret setting may hold. The page checks before it saves, and the worker before it sends. */

/** A secret in another's field would be sent to somebody who should not have it. */
const KINDS: { start: RegExp; belongsIn?: string; refusal: string }[] = [
  {
    start: /^(xoxe\.)?xoxb-/,
    belongsIn: "slack.botToken",
    refusal: "this is a bot token (xoxb-…), which belongs in Bot token",
  },
  {
    start: /^(xoxe\.)?xapp-/,
    belongsIn: "slack.appToken",
    refusal: "this is an app-level token (xapp-…), which belongs in App token",
  },
  {
    start: /^(xoxe\.)?xoxp-/,
    refusal:
      "this is a person's token (xoxp-…), so Kiki would speak and read as them. Use the token of the Slack app",
  },
  {
    start: /^https?:\/\//i,
    belongsIn: "alerts.webhookUrl",
    refusal: "this is an address, so Kiki does not send it",
  },
];

/** A parsed address has its host in one spelling. */
export const isLoopback = ({ hostname }: URL) =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Why the setting with this dotted key cannot hold this text. It never quotes the text. */
export function mistakeInSecret(key: string, text: string): string | undefined {
  const kind = KINDS.find(({ start }) => start.test(text));
  if (kind && kind.belongsIn !== key) return kind.refusal;
  if (key === "alerts.webhookUrl") {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    const isPrivate = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url));
    return isPrivate ? undefined : "it must begin with https://, or with http:// on loopback";
  }
  // Node would refuse it as a header, in an error that quotes it.
  const fitsAHeader = key === "slack.proxyLogin" || /^[!-~]+$/.test(text);
  return fitsAHeader ? undefined : "its secret holds more than a token";
}
