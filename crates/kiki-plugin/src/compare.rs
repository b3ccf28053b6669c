//! `memcmp` for the component. That of WASI's libc takes one byte at a time, and comparing ids
//! that way costs a sweep 3,000 more instructions for each issue.

/// The difference of the first two bytes that differ, or zero.
///
/// # Safety
/// Both pointers must be readable for `length` bytes.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    let mut at = 0;
    // SAFETY: every read ends at or before `length`. Comparing slices here would call this again.
    unsafe {
        while length - at >= size_of::<u64>()
            && left.add(at).cast::<u64>().read_unaligned()
                == right.add(at).cast::<u64>().read_unaligned()
        {
            at += size_of::<u64>();
        }
        while at < length && *left.add(at) == *right.add(at) {
            at += 1;
        }
        if at < length { i32::from(*left.add(at)) - i32::from(*right.add(at)) } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::memcmp;

    #[test]
    fn orders_like_slices_wherever_the_first_difference_is() {
        let left = [0x80; 27];
        for (at, byte) in (0..left.len()).flat_map(|at| [(at, 0x00), (at, 0xff)]) {
            let mut right = left;
            right[at..].fill(!byte);
            right[at] = byte;
            for length in 0..=left.len() {
                // SAFETY: both arrays are at least that long.
                let difference = unsafe { memcmp(left.as_ptr(), right.as_ptr(), length) };
                assert_eq!(difference.cmp(&0), left[..length].cmp(&right[..length]));
            }
        }
    }
}
