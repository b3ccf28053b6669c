import { storedIds } from "../companies.ts";
import type { Company } from "../company.ts";
import { HostFailure } from "../errors.ts";
import { withoutTokens } from "../settings.ts";
import type { Settings } from "../settings.ts";
import type { Context, Served } from "../wit.ts";

const NAMES = "select name, issue_prefix as prefix from public.companies where id = $1";

export function context(
  company: Company,
  settings: () => Promise<Settings>,
): Served<typeof Context> {
  const { paperclip, id } = company;
  return {
    companyId: () => id,
    async company() {
      const [names] = await company.query<Context.CompanyNames>(NAMES);
      if (!names) throw new HostFailure({ tag: "not-found" });
      return names;
    },
    hasLogins: () => process.env.PAPERCLIP_DEPLOYMENT_MODE === "authenticated",
    now: () => BigInt(Date.now()),
    async settings() {
      const saved = await settings();
      // Paperclip answers `{}` both before the first save and after an empty one.
      const wereSaved = Object.keys(saved).length > 0 || (await storedIds(paperclip))?.includes(id);
      return wereSaved ? withoutTokens(saved) : undefined;
    },
    zoneSpans,
    log(line) {
      paperclip.logger.info(line, { companyId: id });
    },
  };
}

const DAY_MS = 86_400_000;

export function zoneSpans(
  zone: string,
  start: bigint,
  end: bigint,
): Context.ZoneSpan[] | undefined {
  const offsetAt = offsetsOf(zone);
  if (!offsetAt) return undefined;
  let [at, offsetSeconds] = [Number(start), offsetAt(Number(start))];
  const spans = [{ start, offsetSeconds }];
  while (at < end) {
    let next = Math.min(at + DAY_MS, Number(end));
    if (offsetAt(next) !== offsetSeconds) {
      while (next - at > 1) {
        const middle = Math.floor((at + next) / 2);
        if (offsetAt(middle) === offsetSeconds) at = middle;
        else next = middle;
      }
      offsetSeconds = offsetAt(next);
      spans.push({ start: BigInt(next), offsetSeconds });
    }
    at = next;
  }
  return spans;
}

function offsetsOf(timeZone: string): ((at: number) => number) | undefined {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  } catch {
    return undefined;
  }
  return (at) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
    return (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
  };
}
