/** When people write, as a table, so that a screen reader gets the figures too. */

import type { CSSProperties } from "react";
import { count } from "../format.ts";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, "0"));

export function HeatMap({ counts, timeZone }: { counts: number[][]; timeZone: string }) {
  const most = Math.max(1, ...counts.flat());
  // The faintest cell must still differ from an empty one.
  const heat = (messages: number) => (messages === 0 ? 0 : 15 + (85 * messages) / most);
  return (
    <figure className="kiki-card">
      <figcaption>
        <h3>Working hours</h3>
        <p className="kiki-muted">
          Messages by weekday and hour, in {timeZone}. The strongest colour is{" "}
          {count(most, "message")}.
        </p>
      </figcaption>
      <table className="kiki-heat" aria-label="Messages by weekday and hour">
        <thead>
          <tr>
            <td />
            {HOURS.map((hour, index) => (
              <th key={hour} scope="col" aria-label={`${hour}:00`}>
                {index % 3 === 0 && hour}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {WEEKDAYS.map((weekday, day) => (
            <tr key={weekday}>
              <th scope="row">{weekday}</th>
              {HOURS.map((hour, index) => {
                const messages = counts[day]?.[index] ?? 0;
                const title = `${weekday} ${hour}:00, ${count(messages, "message")}`;
                const style = { "--heat": `${heat(messages)}%` } as CSSProperties;
                return <td key={hour} title={title} style={style} />;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </figure>
  );
}
