/** What every slot is wrapped in. */

import type { ReactNode } from "react";
import base from "../styles/base.css" with { type: "text" };
import charts from "../styles/charts.css" with { type: "text" };
import controls from "../styles/controls.css" with { type: "text" };
import guidance from "../styles/guidance.css" with { type: "text" };
import incidents from "../styles/incidents.css" with { type: "text" };
import lists from "../styles/lists.css" with { type: "text" };
import setup from "../styles/setup.css" with { type: "text" };
import slots from "../styles/slots.css" with { type: "text" };

const STYLES = [base, controls, lists, incidents, charts, guidance, setup, slots].join("\n");

/** React keeps one copy of each named style sheet, however many views show it. */
export function Styles({ name, css }: { name: string; css: string }) {
  return (
    <style href={name} precedence="plugin">
      {css}
    </style>
  );
}

export function Root({ className = "", children }: { className?: string; children?: ReactNode }) {
  return (
    <div className={`kiki ${className}`}>
      <Styles name="kiki" css={STYLES} />
      {children}
    </div>
  );
}
