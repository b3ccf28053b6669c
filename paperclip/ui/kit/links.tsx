import { useHostContext, useHostLocation, useHostNavigation } from "@paperclipai/plugin-sdk/ui";
import type { ComponentProps, ReactNode } from "react";
import { RARELY, useResource } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";

/** The address's segments: the company's prefix, then for example `kiki` and `results`. */
export function useSegments() {
  return useHostLocation().pathname.split("/").filter(Boolean);
}

/** A link within the company. Paperclip tells only some slots the prefix, but the address has it. */
export function Link({ to, ...rest }: { to: string } & ComponentProps<"a">) {
  const [ofAddress = ""] = useSegments();
  const prefix = useHostContext().companyPrefix ?? ofAddress;
  return (
    <a className="kiki-link" {...useHostNavigation().linkProps(`/${prefix}${to}`)} {...rest} />
  );
}

/** Under the key `kiki`, Paperclip would show its generated form in place of Kiki's own page. */
export function SettingsLink({ look = "outline", children = "Open settings" }) {
  const id = useResource<{ id: string }>("/api/plugins/kiki", RARELY).data?.id;
  if (id === undefined) return null;
  return (
    <Link to={`/company/settings/instance/plugins/${id}`} className="kiki-button" data-look={look}>
      {children}
    </Link>
  );
}

/** Beside something that only a setting can change. */
export function ChangeInSettings() {
  const { isKnown, maySaveSettings } = useViewer();
  if (maySaveSettings) return <SettingsLink />;
  return (
    isKnown && <p className="kiki-muted">An instance admin can change that in the settings.</p>
  );
}

interface Named {
  issueId: string;
  identifier: string;
  title?: string;
}

export function IssueLink({ issue }: { issue: Named }) {
  return (
    <Link to={`/issues/${issue.identifier || issue.issueId}`} className="kiki-issue">
      <span className="kiki-identifier">{issue.identifier}</span> <bdi>{issue.title}</bdi>
    </Link>
  );
}

/** Kiki's page, opened on one incident. */
export const incidentPath = (id: string) => `/kiki/stalls?incident=${encodeURIComponent(id)}`;

export function SlackLink({ url, children }: { url: string; children: ReactNode }) {
  return (
    <a className="kiki-link" href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
