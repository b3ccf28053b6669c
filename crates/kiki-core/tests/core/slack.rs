use kiki_core::{
    slack::{Memory, channel_reference},
    time::{HOUR, MINUTE, SECOND},
};
use kiki_slack::Error;

#[test]
fn a_wait_binds_one_method_and_does_not_grow_when_the_clock_is_set_back() {
    let mut memory = Memory::default();
    memory.record("reactions.get", "", Some(&Error::RateLimited { seconds: 30 }), HOUR);
    assert_eq!(memory.wait("reactions.get", HOUR + 10 * SECOND), Some(20));
    assert_eq!(memory.wait("reactions.get", HOUR + 30 * SECOND), None);
    assert_eq!(memory.wait("reactions.get", 0), None);
    assert_eq!(memory.wait("chat.update", HOUR), None);
}

#[test]
fn a_repeated_failure_changes_nothing_until_a_success_clears_it() {
    let (mut memory, refused) = (Memory::default(), Error::BadToken("invalid_auth".into()));
    memory.record("auth.test", "", Some(&refused), 0);
    let first = memory.clone();
    memory.record("reactions.get", "", Some(&refused), MINUTE);
    assert!(memory == first && memory.connection_fault().is_some());
    memory.record("users.info", "", None, 2 * MINUTE);
    assert_eq!(memory, Memory::default());
}

#[test]
fn a_fault_outlasts_other_methods_successes_and_lapses_if_never_seen_again() {
    let mut memory = Memory::default();
    memory.record("chat.postMessage", "", Some(&Error::MissingScope("chat:write".into())), 0);
    memory.record("auth.test", "", None, MINUTE);
    assert_eq!(memory.method_faults(MINUTE).count(), 1);
    assert_eq!(memory.method_faults(HOUR).count(), 0);
}

#[test]
fn a_channel_may_be_typed_with_its_hash_or_pasted_as_a_link() {
    assert_eq!(channel_reference("#ops"), "ops");
    assert_eq!(channel_reference("https://example.slack.com/archives/C012/p17?x=1"), "C012");
}
