/** The night is shortened to minutes, in the same way on every side. */

/** Stands for the half hour after which Kiki, by default, and the script call an issue stalled. */
export const STALL_AFTER_SECONDS = 30;
export const HOUR_MS = 2 * STALL_AFTER_SECONDS * 1_000;
export const NIGHT_HOURS = 3;
/** Paperclip's retries and recovery, the script and Kiki's sweep each get one turn in a tick. */
export const TICK_MS = 3_000;
