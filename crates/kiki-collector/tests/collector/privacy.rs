//! A full export holds conversations that must not shape what agents are told.

use serde_json::json;

use crate::support::archive::{Export, MONDAY};
use crate::support::said;

const PRIVATE_RULE: &str = "From now on, never mention the merger outside this room.";

fn with_folder(export: Export, folder: &str) -> Export {
    export.file(&format!("{folder}/2024-03-04.json"), json!([said("U1", MONDAY, PRIVATE_RULE)]))
}

fn full_export() -> Export {
    let listed = Export::sample()
        .file("groups.json", json!([{ "id": "G0BOARD00", "name": "board" }]))
        .file("dms.json", json!([{ "id": "D0ANABOB0", "members": ["U1", "U2"] }]))
        .file("mpims.json", json!([{ "id": "G0TRIO000", "name": "mpdm-ana--bob--cy-1" }]));
    let folders = ["board", "D0ANABOB0", "mpdm-ana--bob--cy-1", "FC:F0CANVAS0:Plans"];
    folders.into_iter().fold(listed, with_folder)
}

#[test]
fn private_channels_and_direct_messages_are_left_out_and_the_user_is_told() {
    let outcome = full_export().read();
    outcome.assert_ends(0, "Private channels left out: 1");
    outcome.assert_ends(0, "never read. Folders left out: 3");
    outcome.assert_hides("merger");
    assert_eq!(outcome.json()["patch"], Export::sample().read().json()["patch"]);
}

#[test]
fn a_channel_flagged_private_in_the_public_list_is_left_out() {
    let channels = json!([{ "id": "C0BOARD00", "name": "board", "is_private": true }]);
    let outcome = with_folder(Export::default().file("channels.json", channels), "board").read();
    outcome.assert_ends(0, "Private channels left out: 1");
    outcome.assert_hides("merger");
}

#[test]
fn a_private_channel_is_read_when_named() {
    let outcome = full_export().run(&["--json", "--channel", "#Board,C0KOREAN0"], &[]);
    assert_eq!(outcome.status, 0);
    assert_eq!(outcome.json()["counts"]["messages"], 2);
    assert_eq!(outcome.json()["conventions"][0]["text"], PRIVATE_RULE);
}

#[test]
fn direct_messages_are_not_read_even_when_named_or_unlisted() {
    let export = full_export().without("dms.json");
    for name in ["D0ANABOB0", "mpdm-ana--bob--cy-1"] {
        let outcome = export.run(&["--json", "--channel", name], &[]);
        outcome.assert_ends(2, "no such channel");
        outcome.assert_hides("merger");
    }
}

#[test]
fn an_unlisted_folder_is_not_read_if_the_export_has_private_channels() {
    let outcome = with_folder(full_export(), "Θçìσ╜╣").read();
    outcome.assert_ends(2, "may be private");
    outcome.assert_hides("merger");
}

#[test]
fn deleting_the_private_lists_does_not_make_their_folders_public() {
    let export = full_export().without("groups.json").without("dms.json").without("mpims.json");
    let outcome = export.read();
    outcome.assert_ends(2, "board: Not read");
    outcome.assert_hides("merger");
    let named = export.run(&["--json", "--channel", "board"], &[]);
    assert_eq!(named.json()["conventions"][0]["text"], PRIVATE_RULE);
}

#[cfg(unix)]
#[test]
fn a_link_inside_an_export_is_named_and_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    let export = folder.path().join("export");
    Export::sample().write(&export);
    with_folder(Export::default(), "elsewhere").write(folder.path());
    std::os::unix::fs::symlink("../elsewhere", export.join("linked")).unwrap();
    let outcome = crate::support::archive::read_path(&export);
    outcome.assert_ends(2, "linked: Not read: it is a link");
    assert_eq!(outcome.json()["counts"]["messages"], 14);
}
