//! Two savings that only Linux allows.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

use libc::{MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, MREMAP_MAYMOVE, PROT_READ, PROT_WRITE};

/// The system's allocator, except that a large buffer asks for huge pages. Faulting in a large
/// entry 4 KiB at a time takes about as long as parsing it.
pub struct Allocator;

const HUGE_PAGE: usize = 2 << 20;

/// The length of the mapping for a large buffer, or `None` for one that is left to the system.
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= HUGE_PAGE * 3 / 4 && align <= 4096).then(|| size.next_multiple_of(HUGE_PAGE))
}

fn or_null(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == MAP_FAILED { null_mut() } else { mapping.cast() }
}

unsafe fn alloc_in_small_pages(layout: Layout) -> *mut u8 {
    match mapped_length(layout.size(), layout.align()) {
        Some(length) => or_null(unsafe {
            libc::mmap(null_mut(), length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
        }),
        None => unsafe { System.alloc(layout) },
    }
}

// SAFETY: a layout alone decides who owns a block, so each goes back to where it came from,
// and a mapping is page-aligned and at least as long as was asked.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { alloc_in_small_pages(layout) };
        if let Some(length) = mapped_length(layout.size(), layout.align()).filter(|_| !block.is_null()) {
            // Only advice: without it the block has ordinary pages.
            unsafe { libc::madvise(block.cast(), length, MADV_HUGEPAGE) };
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            Some(length) => _ = unsafe { libc::munmap(block.cast(), length) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match [layout.size(), new_size].map(|size| mapped_length(size, layout.align())) {
            [None, None] => unsafe { System.realloc(block, layout, new_size) },
            [Some(old), Some(new)] => {
                or_null(unsafe { libc::mremap(block.cast(), old, new, MREMAP_MAYMOVE) })
            }
            _ => unsafe {
                // A buffer that grows by doubling would leave much of a huge page unused.
                let moved = alloc_in_small_pages(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

/// Powers, in templates and in the embedding model, are all that would need the C maths library. Loading that is a
/// tenth of a small `wake`.
#[cfg(target_env = "gnu")]
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

#[cfg(target_env = "gnu")]
#[unsafe(no_mangle)]
extern "C" fn powf(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}
