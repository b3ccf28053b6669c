//! What a wake asks of its agent.

pub const CARRY_ON: &str = "Carry on and update its status, or comment on what stops you.";
pub const AFTER_A_FAILURE: &str = "Earlier runs failed, which was not your doing. Carry on and update its status, or comment on \
     what stops you.";
pub const TAKE_OVER: &str =
    "It is now yours: finish it, give it to someone who can, or comment on what stops it.";
pub const NAME_A_REVIEWER: &str =
    "It is in review, but nobody is asked to review it. Name a reviewer.";
pub const ONLY_ANSWER: &str = "This run only tests whether your model answers again. Reply with OK \
     and stop. Use no tool, and take up no work.";
