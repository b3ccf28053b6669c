use std::collections::BTreeSet;

use kiki_core::failure::likeness;

#[test]
fn errors_that_differ_in_particulars_are_alike() {
    for (one, other) in [
        ("bridge handshake rejected (attempt 0)", "bridge handshake rejected (attempt 13)"),
        ("cannot open /srv/ada/a.txt", r"cannot open C:\bob\b.txt"),
        ("no session 0b9f6c1e-77aa-4a52-9d0c-5a1f", "no session deadbeef"),
        ("lease lost by Ada on KIK-1", "lease lost by Bob Stone on OPS-22"),
        ("Ada could not take the lease", "Bob could not take the lease"),
        ("agent ada has no lease", "agent bob has no lease"),
        ("no tool called 'grep'", "no tool called 'find'"),
        ("paused until 3pm (UTC)", "paused until Oct 9, 10:30 am (Europe/Paris)"),
        ("接続 12 が切れました", "接続 7 が切れました"),
    ] {
        assert_eq!(likeness(None, one), likeness(None, other), "{one} and {other}");
    }
}

#[test]
fn different_faults_are_not_alike() {
    let errors = [
        "ACP agent reported a terminal access failure.",
        "ACP agent reported a terminal limit failure.",
        "unexpected status 502 Bad Gateway",
        "unexpected status 401 Unauthorized",
        r#"{"type": "overloaded_error"}"#,
        r#"{"type": "billing_error"}"#,
        "git push: Authentication failed for the remote",
        "no branch for PAP-429",
        "cannot open src/fix-auth/index.ts",
        "Build failed",
        "Deploy failed",
        "接続が切れました",
        "権限がありません",
    ];
    let hashes: BTreeSet<_> = errors.iter().map(|error| likeness(None, error)).collect();
    assert_eq!(hashes.len(), errors.len());
    assert_ne!(likeness(Some("timeout"), ""), likeness(Some("process_lost"), ""));
}

#[test]
fn the_hash_that_incidents_are_stored_under_does_not_change() {
    assert_eq!(likeness(Some("adapter_failed"), "bridge handshake rejected"), "32b4253551");
}
