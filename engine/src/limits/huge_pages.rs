//! Asks the system to back a large hash table with huge pages.
//!
//! Every probe of such a table goes to another page. With pages of 4 KiB, finding the page takes
//! longer than searching the position, above all in a virtual machine. Huge pages were measured to
//! halve the time of a mate in eight. Many Linux systems give them only to a program that asks.

/// Call this before the list's spare capacity is first written. It changes nothing but speed.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no way to give this advice")]
pub(crate) fn prefer_huge_pages<T>(list: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let spare = list.spare_capacity_mut();
    let (bytes, start) = (size_of_val(spare), spare.as_mut_ptr().cast::<libc::c_void>());
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole_pages = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: The range lies within the list's own allocation, and this advice changes neither
        // its contents nor who may use it. If the system refuses, the pages simply stay small.
        unsafe {
            libc::madvise(start.wrapping_byte_add(skipped), whole_pages, libc::MADV_HUGEPAGE)
        };
    }
}

/// Other systems choose the size of pages by themselves.
#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
