//! What is past the stated limits is refused from its listing, before any of it is read.

use std::fs::File;

use crate::support::Outcome;
use crate::support::archive::{
    Export, FLAGS, GENERAL, METHOD, SIZE, read_path, read_zip, set_header_field,
};

const MIB: u64 = 1 << 20;

/// The files are sparse, so they take no room.
fn read_with_days_of(bytes: u64, days: u32) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    Export::sample().write(folder.path());
    for year in 1000..1000 + days {
        let day = folder.path().join(format!("general/{year}-01-01.json"));
        File::create(day).unwrap().set_len(bytes).unwrap();
    }
    read_path(folder.path())
}

fn read_zip_with(field: (usize, usize), value: &[u8]) -> Outcome {
    let mut zip = Export::sample().zip();
    set_header_field(&mut zip, field, value);
    read_zip(&zip)
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let outcome = read_with_days_of(256 * MIB + 1, 1);
    outcome.assert_ends(2, "general/1000-01-01.json holds 257 MiB, and the limit is 256");
    assert_eq!(outcome.stdout, "");
    read_zip_with(SIZE, &(300_u32 << 20).to_le_bytes()).assert_ends(2, "holds 300 MiB");
}

#[test]
fn files_that_add_up_past_the_limit_are_refused() {
    read_with_days_of(256 * MIB, 257).assert_ends(2, "limit of 64 GiB");
}

#[test]
fn a_zip_that_expands_too_far_is_refused_unless_it_is_small() {
    let padded = |mib: u64| {
        let day = format!("[{}]", " ".repeat((mib * MIB) as usize));
        read_zip(&Export::sample().bytes("general/2024-01-01.json", day).zip())
    };
    padded(33).assert_ends(2, "and the limit is 200");
    assert_eq!(padded(2).status, 0);
}

#[test]
fn an_entry_that_understates_its_size_is_not_read_past_it() {
    let mut zip = Export::default().bytes(GENERAL, Export::sample().0[GENERAL].clone()).zip();
    set_header_field(&mut zip, SIZE, &10_u32.to_le_bytes());
    let outcome = read_zip(&zip);
    outcome.assert_ends(2, GENERAL);
    assert_eq!(outcome.json()["counts"]["messages"], 0);
}

#[test]
fn folders_nested_past_the_limit_are_refused() {
    let deep = Export::sample().rename(|path| "a/".repeat(17) + path);
    deep.read().assert_ends(2, "over 16 folders deep");
}

#[test]
fn a_zip_with_a_password_or_another_method_is_refused_with_a_way_out() {
    read_zip_with(FLAGS, &[1, 0]).assert_ends(2, "Unpack the zip");
    read_zip_with(METHOD, &[14, 0]).assert_ends(2, "Unpack the zip");
}
