/** What the checklist says is wrong, in brief, for the top of each view. */

import { useViewer } from "../data/viewer.ts";
import { Notice } from "../kit/layout.tsx";
import { Link } from "../kit/links.tsx";
import { PlainSecrets } from "../settings/plain-secrets.tsx";
import { WHO_CAN_SAVE } from "../settings/saved.ts";
import { useChecklist } from "./checks.ts";

const SHOWN = 2;

/** `isListed` when the checklist itself is on the screen. */
export function Problems({ isListed = false }) {
  return (
    <>
      <PlainSecrets />
      {!isListed && <Brief />}
    </>
  );
}

function Brief() {
  const { data } = useChecklist();
  if (!data?.problems.length) return null;
  const broken = data.checks.filter(({ state }) => state === "broken");
  const problems = [...new Set([...broken.map(({ detail }) => detail), ...data.problems])];
  return (
    <Notice
      tone={broken.length > 0 ? "bad" : "warning"}
      title={broken.length > 0 ? "Part of Kiki is not working" : "Kiki works, with a warning"}
      action={
        <Link to="/kiki/checklist" className="kiki-button" data-look="outline">
          See the checklist
        </Link>
      }
    >
      {problems.slice(0, SHOWN).map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
      {problems.length > SHOWN && <p>And {problems.length - SHOWN} more.</p>}
      <WhoCanFix />
    </Notice>
  );
}

/** The checklist's advice is written for somebody who may change everything. */
export function WhoCanFix() {
  const { isKnown, mayAct, maySaveSettings } = useViewer();
  if (!isKnown || maySaveSettings) return null;
  const advice = mayAct
    ? "You cannot change settings, so advice about them"
    : "You are a viewer, so this advice";
  return (
    <p className="kiki-muted">
      {advice} is for {WHO_CAN_SAVE}.
    </p>
  );
}
