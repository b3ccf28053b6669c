/** The steps that connect a webhook: paste the address, see its format, send a test. */

import { useEffect, useState } from "react";
import type { WebhookFormat } from "../api/WebhookFormat.ts";
import type { WebhookTest } from "../api/WebhookTest.ts";
import { KIKI_ROUTES, request } from "../data/request.ts";
import { refreshAll, useCompanyId } from "../data/resource.ts";
import { Button } from "../kit/button.tsx";
import { useDraft } from "./draft.ts";
import { TaskError, useTask } from "./task.tsx";
import { isSecretRef, valueAt } from "./values.ts";

const [ADDRESS, FORMAT] = ["alerts.webhookUrl", "alerts.webhookFormat"];

const NAMES: Record<WebhookFormat, string> = {
  json: "plain JSON",
  discord: "Discord",
  telegram: "Telegram",
  ntfy: "ntfy",
};

/** The component never sees the address, so only the page can tell whose it is. */
function formatOf(address: string): WebhookFormat {
  const { hostname = "", pathname = "" } = URL.canParse(address) ? new URL(address) : {};
  if (/^\/api(\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/.test(pathname)) return "discord";
  if (/^\/bot\d+:/.test(pathname)) return "telegram";
  return hostname.includes("ntfy") ? "ntfy" : "json";
}

export function WhereToFindTheAddress() {
  const { saved, isReadOnly } = useDraft();
  if (isReadOnly || isSecretRef(valueAt(saved, ADDRESS))) return null;
  return (
    <div className="kiki-steps">
      <ul>
        <li>
          <strong>Discord:</strong> in a channel's settings, choose Integrations, New Webhook and
          Copy Webhook URL.
        </li>
        <li>
          <strong>Telegram:</strong> write your bot's token and the chat's id into{" "}
          <code>https://api.telegram.org/botTOKEN/sendMessage?chat_id=ID</code>.
        </li>
        <li>
          <strong>ntfy:</strong> give the topic's address, such as{" "}
          <code>https://ntfy.sh/TOPIC</code> or <code>https://USER:PASSWORD@HOST/TOPIC</code>.
          Without a password, anyone who guesses the topic can read it.
        </li>
      </ul>
    </div>
  );
}

/** Paperclip lets Kiki read a secret only once the saved settings name it, so this saves them. */
export function TestWebhook() {
  const [companyId, draft, { run, busy, error }] = [useCompanyId(), useDraft(), useTask()];
  const [sent, setSent] = useState<WebhookTest>();
  const [tried, setTried] = useState<string>();
  const address = draft.get(ADDRESS);
  const isPasted = typeof address === "string" && draft.isEdited(ADDRESS);
  const picked =
    isPasted && !draft.blocking.includes(ADDRESS) ? formatOf(address.trim()) : undefined;
  useEffect(() => {
    if (picked) draft.set(FORMAT, picked);
  }, [picked]);
  if (draft.isReadOnly || !address) return null;

  async function send() {
    setSent(undefined);
    setTried(JSON.stringify(address));
    const test = async () => {
      setSent(await request<WebhookTest>(`${KIKI_ROUTES}/webhook/test`, { companyId }));
    };
    await (draft.isEdited("alerts") ? draft.save("alerts", {}, test) : test().finally(refreshAll));
  }

  return (
    <>
      {picked && picked === draft.get(FORMAT) && (
        <p className="kiki-muted">
          Kiki picked {NAMES[picked]} from the address.
          {picked === "json" && " For a ntfy server of your own, choose the format ntfy."}
        </p>
      )}
      <Button look={picked && "primary"} busy={busy} onClick={() => run(send)}>
        {draft.isEdited("alerts") ? "Save and send a test" : "Send a test"}
      </Button>
      {tried === JSON.stringify(address) && <TaskError error={error} />}
      {sent && !draft.isEdited("alerts") && (
        <p className="kiki-remark" data-tone="good" role="status">
          The receiver took the test in the format {sent.format}. Check that it has arrived.
        </p>
      )}
    </>
  );
}
