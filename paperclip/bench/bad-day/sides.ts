/** Who watches over the company in the night, and how its operator starts the morning. */

import type { Company } from "../../sandbox/company.ts";
import { CLAUDE_MODELS } from "../../sandbox/programs.ts";
import { NIGHT_HOURS, STALL_AFTER_SECONDS } from "./clock.ts";
import type { Operator } from "./operator.ts";
import { WakeScript } from "./script.ts";
import type { HasId } from "./troubles.ts";

const DEFAULT_WAKES_PER_HOUR = 20;

export interface Side {
  /** Its turn in each tick. */
  watch?: () => Promise<unknown>;
  fixCauses: (operator: Operator) => Promise<void>;
}

export type TakeSide = (company: Company, spare: HasId) => Side | Promise<Side>;

export const SIDES: Record<"alone" | "script" | "kiki", TakeSide> = {
  alone: () => ({ fixCauses: (operator) => operator.fixByHand() }),

  script(company) {
    const script = new WakeScript(company);
    return {
      watch: () => script.wakeIssuesIdleFor(STALL_AFTER_SECONDS),
      async fixCauses(operator) {
        await operator.fixByHand();
        // Its next round costs the operator nothing, and need not be waited for.
        await script.wakeIssuesIdleFor(0);
      },
    };
  },

  async kiki(company, spare) {
    await company.configure({
      reaper: {
        mode: "act",
        stallAfter: `${STALL_AFTER_SECONDS}s`,
        // The whole night passes within one of the clock's hours.
        wakesPerHour: DEFAULT_WAKES_PER_HOUR * NIGHT_HOURS,
        ...{ recoverParked: true, brake: true, freshSession: true },
        fallbacks: [
          { agentId: "*", model: CLAUDE_MODELS.spare },
          { agentId: "*", standInId: spare.id },
        ],
      },
    });
    return {
      watch: () => company.runJob("heartbeat"),
      fixCauses: (operator) => operator.pressRemedies(),
    };
  },
};
