//! Tells a sentence about the team's own work from help with a program.

use crate::{rules::sentence::Sentence, text::Cues};

/// What a team has a process for.
pub static PROCESS: Cues = Cues::new(
    "pr|prs|mr|mrs|pull request*|commit*|merg*|rebas*|squash*|patch|patches|review*|ticket*|\
     issues|bug|bugs|jira|release*|deploy*|backport*|upload*|changelog*|spec|specs|blueprint*|\
     proposal*|vote*|voting|approv*|sign off|membership|member|members|contribut*|maintainer*|\
     applicant*|candidate*|tests|test cases|documentation|questions|discussion*|decision*|\
     agenda items|work items|status|reports|announcements|translations|licens*|process|\
     branches|hotfix*|incident*|migration*|secret*|credential*|on call|\
     outage*|rollout|launch|sprint*|schema changes|work item|action item*|freeze|milestone*|\
     upstream|prod|production|to main|to master|force push*|pushing|ci|postmortem*",
);
/// Where things are said or filed.
pub static VENUES: Cues = Cues::new(
    "channel*|in thread*|in a thread|the thread|use threads|mailing list*|dev list|the list|pastebin*|paste site|gist|jira|bugzilla|\
     phabricator|launchpad|tracker|forum*|dm|dms|pm|private message*|direct message*|privately|in private|\
     in public|publicly|off topic|on topic|offtopic|in english|template*|steps to reproduce|exact error",
);
/// "When you deploy, check the log" helps with a program.
pub static HELPS: Cues = Cues::new("^check the|^pass the|^restart the|^try|^look|^select|^click");

pub fn is_of_the_team(s: &Sentence) -> bool {
    s.has(&PROCESS) || names_venue(s)
}

pub fn names_venue(s: &Sentence) -> bool {
    s.has(&VENUES) || s.written.split('#').skip(1).any(|it| it.starts_with(char::is_alphabetic))
}
