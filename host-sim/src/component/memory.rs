//! Linear memory that the next instance reuses, wiped. Mapping and unmapping it for every hook
//! took a third of a replay's time.

use std::cell::Cell;

use wasmtime::{Config, LinearMemory, MemoryCreator, MemoryType};

pub const MOST_MEMORY: usize = 256 << 20;
/// No operating system's pages are larger.
const ALIGNMENT: usize = 64 << 10;

thread_local! {
    /// All zeros. Pages that were never touched cost nothing.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Compiled code then checks every access against `MOST_MEMORY`, and relies on no guard page.
pub fn reuse_memory(config: &mut Config) -> &mut Config {
    config
        .memory_reservation(MOST_MEMORY as u64)
        .memory_guard_size(0)
        .memory_may_move(false)
        .memory_init_cow(false)
        .with_host_memory(std::sync::Arc::new(Reuser))
}

struct Reuser;

// SAFETY: each memory is zeroed, aligned, owned by one instance and as large as the reservation,
// and no guard is asked for.
unsafe impl MemoryCreator for Reuser {
    fn new_memory(
        &self,
        _: MemoryType,
        size: usize,
        _: Option<usize>,
        reserved: Option<usize>,
        guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        if size.max(reserved.unwrap_or(0)) > MOST_MEMORY || guard > 0 {
            return Err("the memory does not fit its reservation".into());
        }
        let mut bytes = SPARE.take();
        if bytes.is_empty() {
            bytes = vec![0; MOST_MEMORY + ALIGNMENT];
        }
        let start = bytes.as_ptr().align_offset(ALIGNMENT);
        Ok(Box::new(Reused { bytes, start, size }))
    }
}

struct Reused {
    bytes: Vec<u8>,
    start: usize,
    size: usize,
}

// SAFETY: the vector is never resized, so `MOST_MEMORY` bytes from `start` stay valid and in place.
unsafe impl LinearMemory for Reused {
    fn byte_size(&self) -> usize {
        self.size
    }

    fn byte_capacity(&self) -> usize {
        MOST_MEMORY
    }

    fn grow_to(&mut self, size: usize) -> wasmtime::Result<()> {
        wasmtime::ensure!(size <= MOST_MEMORY, "the memory does not fit its reservation");
        self.size = size;
        Ok(())
    }

    fn as_ptr(&self) -> *mut u8 {
        self.bytes.as_ptr().wrapping_add(self.start).cast_mut()
    }
}

impl Drop for Reused {
    fn drop(&mut self) {
        self.bytes[self.start..][..self.size].fill(0);
        SPARE.set(std::mem::take(&mut self.bytes));
    }
}
