/** Named amounts, each with a bar as long as its share of the largest. */

import { Fragment } from "react";
import { number } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";

export type Share = [name: string, tone: Tone, amount: number];

export function Shares({ shares, format = number }: { shares: Share[]; format?: typeof number }) {
  const most = Math.max(1, ...shares.map(([, , amount]) => amount));
  return (
    <dl className="kiki-shares">
      {shares.map(([name, tone, amount], index) => (
        <Fragment key={index}>
          <dt>
            <bdi>{name}</bdi>
          </dt>
          <dd className="kiki-share" data-tone={tone}>
            {amount > 0 && <span style={{ width: `${(85 * amount) / most}%` }} />}
            {format(amount)}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
