/** Numbers and spans in words. The page is in English, as Paperclip is. */

const NUMBER = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const DATE = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

export const number = (value: number) => NUMBER.format(value);
export const compact = (value: number) => COMPACT.format(value);
export const dollars = (cents: number) => DOLLARS.format(cents / 100);

/** A UTC day, given as YYYY-MM-DD. */
export const shortDate = (date: string) => DATE.format(new Date(date));

export function count(amount: number, noun: string) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** At most two units, such as `45s`, `12m`, `3h 5m` or `2d 19h`. */
export function span(seconds: number) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const and = (rest: number, unit: string) => (rest > 0 ? ` ${rest}${unit}` : "");
  if (minutes < 1) return `${Math.max(0, Math.floor(seconds))}s`;
  if (hours < 1) return `${minutes}m`;
  if (hours < 24) return `${hours}h${and(minutes % 60, "m")}`;
  return `${Math.floor(hours / 24)}d${and(hours % 24, "h")}`;
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (reason: string) => `${capitalised(reason)}.`;
