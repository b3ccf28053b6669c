/** The steps that connect Slack: copy the manifest, paste the token, pick a channel, send a test. */

import * as sdk from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import manifest from "../../../docs/slack-app-manifest.yaml" with { type: "text" };
import type { Checklist } from "../api/Checklist.ts";
import type { TestMessage } from "../api/TestMessage.ts";
import { lineAbout } from "../checklist/checks.ts";
import { KIKI_ROUTES, request, RequestError } from "../data/request.ts";
import { refreshAll, useCompanyId } from "../data/resource.ts";
import { Button } from "../kit/button.tsx";
import { SlackLink } from "../kit/links.tsx";
import { useDraft } from "./draft.ts";
import type { Draft } from "./draft.ts";
import { TaskError, useTask } from "./task.tsx";
import { FIELDS, isSecretRef, valueAt } from "./values.ts";

const TOKEN = "slack.botToken";

export function MakeTheApp() {
  const { saved, isReadOnly } = useDraft();
  const [copy, setCopy] = useState<"done" | "failed">();
  if (isReadOnly || isSecretRef(valueAt(saved, TOKEN))) return null;

  async function copyManifest() {
    try {
      await sdk.copyTextToClipboard(manifest);
      setCopy("done");
    } catch {
      setCopy("failed");
    }
  }

  return (
    <div className="kiki-steps">
      <ol>
        <li>
          Copy the manifest, which describes Kiki to Slack. In{" "}
          <SlackLink url="https://api.slack.com/apps">Slack's list of apps</SlackLink>, choose
          Create New App, then From a manifest, and paste it as YAML.
        </li>
        <li>Install the app in your workspace, paste its bot token below and press Connect.</li>
        <li>
          Type <code>/invite @kiki</code> in a channel, pick that channel, and send a test message.
        </li>
      </ol>
      <div className="kiki-actions">
        <Button onClick={() => void copyManifest()}>
          {copy === "done" ? "Copied" : "Copy the manifest"}
        </Button>
      </div>
      <details open={copy === "failed"}>
        <summary>{copy === "failed" ? "Copy it from here" : "Show the manifest"}</summary>
        <pre>{manifest}</pre>
      </details>
    </div>
  );
}

async function signIn(companyId: string) {
  const { checks } = await request<Checklist>(`${KIKI_ROUTES}/checklist`, { companyId });
  const field = FIELDS.find(({ key }) => key === TOKEN);
  const line = field && lineAbout(field, checks);
  if (line?.state === "working") return;
  throw new RequestError(`Not connected, so the token was not kept. ${line?.detail ?? ""}`, true);
}

const hasNewToken = (draft: Draft) => draft.isEdited(TOKEN) && draft.get(TOKEN) !== undefined;

const saveSlack = (draft: Draft) =>
  draft.save("slack", {}, hasNewToken(draft) ? signIn : undefined);

/** Paperclip lets Kiki read a secret only once the saved settings name it, so this saves them. */
export function Connect() {
  const [draft, { run, busy, error }] = [useDraft(), useTask()];
  if (!hasNewToken(draft)) return null;
  return (
    <>
      <Button look="primary" busy={busy} onClick={() => run(() => saveSlack(draft))}>
        Connect
      </Button>
      <TaskError error={error} />
    </>
  );
}

export function SendTest() {
  const [companyId, draft, { run, busy, error }] = [useCompanyId(), useDraft(), useTask()];
  const [reached, setReached] = useState<string[]>();
  if (draft.isReadOnly || !draft.get(TOKEN) || !draft.get("slack.alertChannel")) return null;

  async function send() {
    setReached(undefined);
    if (draft.isEdited("slack")) await saveSlack(draft);
    try {
      setReached((await request<TestMessage>(`${KIKI_ROUTES}/slack/test`, { companyId })).channels);
    } finally {
      await refreshAll();
    }
  }

  return (
    <>
      <Button busy={busy} onClick={() => run(send)}>
        {draft.isEdited("slack") ? "Save and send a test message" : "Send a test message"}
      </Button>
      <TaskError error={error} />
      {reached && !draft.isEdited("slack") && (
        <p className="kiki-remark" data-tone="good" role="status">
          Sent to {reached.map((name) => `#${name}`).join(" and ")}.
        </p>
      )}
    </>
  );
}
