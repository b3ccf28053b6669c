//! The JSON files of an export, alike whether it is a zip or a folder. Nothing is unpacked to
//! disk, and no link inside the export is followed.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use zip::read::{ZipArchiveMetadata, ZipReadOptions};
use zip::{CompressionMethod, ZipArchive};

use crate::{failure::Failure, reading::Problem};

const MIB: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = 256 * MIB;
const MAX_TOTAL_BYTES: u64 = 64 * 1024 * MIB;
const MAX_ENTRIES: usize = 2_000_000;
const MAX_DEPTH: usize = 16;
/// Chat compresses about tenfold; a zip made to fill memory, a thousandfold.
const MAX_EXPANSION: u64 = 200;
/// Below this, any expansion is harmless.
const SMALL_BYTES: u64 = 32 * MIB;

const NOT_A_FILE: &str = "Not read: it is a link or a special file. Put a copy in its place.";

pub struct Entry {
    /// From the top of the export, in NFC, with `/` between its parts.
    pub path: String,
    pub bytes: u64,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    Zip(Arc<Zip>, usize),
}

struct Zip {
    path: PathBuf,
    index: Arc<ZipArchiveMetadata>,
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// The paths of the files that are not JSON, which may be days that were renamed.
    pub others: Vec<String>,
    pub problems: Vec<Problem>,
    seen: usize,
    total_bytes: u64,
}

/// Lists an export, and refuses one past the limits before reading any of it.
pub fn list(path: &Path) -> Result<Listing, Failure> {
    let unreadable = |error| Failure::BadInput(format!("{}: {error}", path.display()));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let mut listing = Listing::default();
    if metadata.is_dir() {
        listing.walk(fs::read_dir(path).map_err(unreadable)?, "", 0)?;
        return Ok(listing);
    }
    let not_an_export = |why: &dyn std::fmt::Display| {
        Failure::BadInput(format!(
            "{} is neither a folder nor a readable zip ({why}). Give the whole export; if its \
             download was cut short, fetch it again.",
            path.display()
        ))
    };
    if !metadata.is_file() {
        return Err(not_an_export(&"not a regular file"));
    }
    let file = BufReader::new(File::open(path).map_err(unreadable)?);
    let archive = ZipArchive::new(file).map_err(|error| not_an_export(&error))?;
    let zip = Zip { path: path.to_owned(), index: archive.metadata() };
    listing.scan(&Arc::new(zip), metadata.len())?;
    Ok(listing)
}

impl Listing {
    fn walk(&mut self, folder: fs::ReadDir, prefix: &str, depth: usize) -> Result<(), Failure> {
        for child in folder {
            self.count_one()?;
            let child = child.map_err(|error| Failure::BadInput(format!("{prefix}: {error}")))?;
            let name: String = child.file_name().to_string_lossy().nfc().collect();
            if is_litter(&name) {
                continue;
            }
            let path = format!("{prefix}{name}");
            match child.metadata() {
                Ok(found) if found.is_dir() && depth >= MAX_DEPTH => {
                    return Err(too_large(format!("{path} is over {MAX_DEPTH} folders deep")));
                }
                Ok(found) if found.is_dir() => match fs::read_dir(child.path()) {
                    Ok(folder) => self.walk(folder, &format!("{path}/"), depth + 1)?,
                    Err(error) => self.problems.push(Problem::new(path, error)),
                },
                Ok(found) if found.is_file() => {
                    self.add(path, found.len(), Place::Disk(child.path()))?;
                }
                Ok(_) => self.problems.push(Problem::new(path, NOT_A_FILE)),
                Err(error) => self.problems.push(Problem::new(path, error)),
            }
        }
        Ok(())
    }

    fn scan(&mut self, zip: &Arc<Zip>, zip_bytes: u64) -> Result<(), Failure> {
        let damaged = |error| Failure::BadInput(format!("The zip's index is damaged: {error}"));
        let mut packed_bytes = 0_u64;
        for index in 0..zip.index.len() {
            self.count_one()?;
            let file = zip.index.entry(index).map_err(damaged)?;
            // `name` tries UTF-8 whatever the flag says, which Slack's own zips need.
            let name: String = file.name().map_err(damaged)?.nfc().collect();
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            let parts: Vec<_> = parts.collect();
            if file.is_dir() || parts.iter().any(|part| is_litter(part)) {
                continue;
            }
            let path = parts.join("/");
            if file.is_symlink() {
                self.problems.push(Problem::new(path, NOT_A_FILE));
            } else if !is_json(&path) {
                self.others.push(path);
            } else {
                let method = file.compression();
                if file.encrypted()
                    || !matches!(method, CompressionMethod::Stored | CompressionMethod::Deflated)
                {
                    return Err(Failure::BadInput(format!(
                        "{path} is encrypted, or packed with a method other than deflate. \
                         Unpack the zip and give the folder."
                    )));
                }
                packed_bytes = packed_bytes.saturating_add(file.compressed_size());
                self.add(path, file.size(), Place::Zip(zip.clone(), index))?;
            }
        }
        // Entries may share their packed bytes, so the zip's own size is the ceiling.
        let expansion = self.total_bytes / packed_bytes.min(zip_bytes).max(1);
        if self.total_bytes > SMALL_BYTES && expansion > MAX_EXPANSION {
            return Err(too_large(format!(
                "the zip expands {expansion} times, and the limit is {MAX_EXPANSION}"
            )));
        }
        Ok(())
    }

    fn count_one(&mut self) -> Result<(), Failure> {
        self.seen += 1;
        if self.seen > MAX_ENTRIES {
            return Err(too_large(format!("it is past the limit of {MAX_ENTRIES} files")));
        }
        Ok(())
    }

    fn add(&mut self, path: String, bytes: u64, place: Place) -> Result<(), Failure> {
        if !is_json(&path) {
            self.others.push(path);
            return Ok(());
        }
        if bytes > MAX_FILE_BYTES {
            let (size, limit) = (bytes.div_ceil(MIB), MAX_FILE_BYTES / MIB);
            return Err(too_large(format!("{path} holds {size} MiB, and the limit is {limit}")));
        }
        self.total_bytes += bytes;
        if self.total_bytes > MAX_TOTAL_BYTES {
            let limit = MAX_TOTAL_BYTES / MIB / 1024;
            return Err(too_large(format!("it is past the limit of {limit} GiB of JSON")));
        }
        self.entries.push(Entry { path, bytes, place });
        Ok(())
    }
}

impl Entry {
    pub fn open<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        Ok(match &self.place {
            Place::Disk(path) => read(&mut File::open(path)?),
            Place::Zip(zip, index) => {
                // A handle of its own lets each thread seek where it likes.
                let mut file = BufReader::new(File::open(&zip.path)?);
                read(&mut zip.index.entry(*index)?.with_reader(&mut file, ZipReadOptions::new())?)
            }
        })
    }
}

/// What iCloud leaves in place of a file that is not on this disk.
fn is_placeholder(name: &str) -> bool {
    name.ends_with(".icloud") && !name.starts_with("._")
}

/// Finder's `__MACOSX`, `._*` and `.DS_Store`, and other hidden things such as `.git`.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') && !is_placeholder(name) || name == "__MACOSX"
}

fn is_json(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("json"))
}

fn too_large(why: String) -> Failure {
    Failure::BadInput(format!("The export is too large to read: {why}."))
}
