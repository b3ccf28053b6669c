/** Shows a view only while the address, Paperclip's selection and the view mean the same company. */

import type { Company } from "@paperclipai/shared";
import type { ReactNode } from "react";
import { useCompany, useSelection } from "../data/company.ts";
import { RARELY, useResource } from "../data/resource.ts";
import { Await, Notice } from "./layout.tsx";
import { useSegments } from "./links.tsx";

export function OneCompany({ children }: { children: ReactNode }) {
  const [{ data: company, error }, selectedId] = [useCompany(), useSelection()];
  const prefix = useSegments()[0]?.toUpperCase();
  if (!company) return <Await loaded={{ error }}>{() => null}</Await>;
  if (company.issuePrefix.toUpperCase() !== prefix) {
    return <WhichCompany prefix={prefix} otherId={company.id} />;
  }
  if (selectedId !== undefined && selectedId !== company.id) {
    return <WhichCompany prefix={prefix} otherId={selectedId} />;
  }
  return children;
}

export function CompanyName() {
  return <bdi className="kiki-company">{useCompany().data?.name}</bdi>;
}

function WhichCompany({ prefix, otherId }: { prefix?: string; otherId: string }) {
  const { data: companies } = useResource<Company[]>("/api/companies", RARELY);
  const ofAddress = companies?.find(({ issuePrefix }) => issuePrefix.toUpperCase() === prefix);
  const other = companies?.find(({ id }) => id === otherId);
  const [here, there] = [ofAddress?.name ?? prefix, other?.name ?? "another company"];
  const look = { className: "kiki-button", "data-look": "outline" };
  // Plain links, since Paperclip selects the company of the address only when it loads.
  const choices = (
    <div className="kiki-actions">
      <a {...look} href={location.pathname + location.search}>
        Switch to <bdi>{here}</bdi>
      </a>
      {other && (
        <a {...look} href={`/${other.issuePrefix}/kiki`}>
          Stay in <bdi>{there}</bdi>
        </a>
      )}
    </div>
  );
  return (
    <Notice tone="warning" title="Which company do you mean?" action={choices}>
      <p>
        This address belongs to <bdi>{here}</bdi>, but Paperclip has <bdi>{there}</bdi> selected.
        Kiki shows and changes nothing until they agree.
      </p>
    </Notice>
  );
}
