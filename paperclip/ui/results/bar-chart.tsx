/** Bars by day. Paperclip's SDK declares a `TimeseriesChart`, but Paperclip supplies none. */

import type { Day } from "../api/Day.ts";
import { number, shortDate } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";

interface Props {
  title: string;
  days: Day[];
  /** Drawn side by side. */
  series: { name: string; tone: Tone; of: (day: Day) => number }[];
  format?: (value: number) => string;
}

/** A chart with no bar is left out. */
export function BarChart({ title, days, series, format = number }: Props) {
  const most = Math.max(...days.flatMap((day) => series.map(({ of }) => of(day))));
  if (most === 0) return null;
  const describe = (day: Day) =>
    `${shortDate(day.date)}: ${series.map(({ name, of }) => `${name} ${format(of(day))}`).join(", ")}`;
  const busyDays = days.filter((day) => series.some(({ of }) => of(day) > 0));
  const ticks = [days.at(0), days.at(days.length / 2), days.at(-1)];
  return (
    <figure className="kiki-card kiki-chart">
      <figcaption>
        <h3>{title}</h3>
        {series.length > 1 &&
          series.map(({ name, tone }) => (
            <span key={name} className="kiki-legend" data-tone={tone}>
              {name}
            </span>
          ))}
      </figcaption>
      <div
        className="kiki-plot"
        role="img"
        aria-label={`${title}. ${busyDays.map(describe).join(". ")}.`}
      >
        <div className="kiki-scale">
          <span>{format(most)}</span>
          <span>0</span>
        </div>
        <div className="kiki-bars">
          {days.map((day) => (
            <div key={day.date} title={describe(day)}>
              {series.map(({ name, tone, of }) => (
                <span
                  key={name}
                  data-tone={tone}
                  style={{ height: of(day) && `max(2px, ${(100 * of(day)) / most}%)` }}
                />
              ))}
            </div>
          ))}
        </div>
        <div className="kiki-ticks">
          {ticks.map(
            (day) =>
              day && (
                <span key={day.date} style={{ minWidth: `${100 / days.length}%` }}>
                  {shortDate(day.date)}
                </span>
              ),
          )}
        </div>
      </div>
    </figure>
  );
}
