/** What every slot is wrapped in. */

import type { ReactNode } from "react";
import { useReturnPath } from "../data/company.ts";
import { useCompanyId } from "../data/resource.ts";
import base from "../styles/base.css" with { type: "text" };
import charts from "../styles/charts.css" with { type: "text" };
import controls from "../styles/controls.css" with { type: "text" };
import guidance from "../styles/guidance.css" with { type: "text" };
import incidents from "../styles/incidents.css" with { type: "text" };
import lists from "../styles/lists.css" with { type: "text" };
import setup from "../styles/setup.css" with { type: "text" };
import slots from "../styles/slots.css" with { type: "text" };
import { CompanyName, OneCompany } from "./one-company.tsx";

const STYLES = [base, controls, lists, incidents, charts, guidance, setup, slots].join("\n");

/** React keeps one copy of each named style sheet, however many views show it. */
export function Styles({ name, css }: { name: string; css: string }) {
  return (
    <style href={name} precedence="plugin">
      {css}
    </style>
  );
}

interface Props {
  className?: string;
  children?: ReactNode;
}

/** For what can neither show nor change another company than the one that Paperclip shows. */
export function Frame({ className = "", children }: Props) {
  useReturnPath();
  return (
    <div className={`kiki ${className}`}>
      <Styles name="kiki" css={STYLES} />
      {children}
    </div>
  );
}

/** One company's view. It gets a heading with that company's name, unless it `isNamed` already. */
export function Root({ className, isNamed, children }: Props & { isNamed?: boolean }) {
  return (
    <Frame className={className}>
      <OneCompany key={useCompanyId()}>
        {!isNamed && (
          <h2>
            Kiki for <CompanyName />
          </h2>
        )}
        {children}
      </OneCompany>
    </Frame>
  );
}
