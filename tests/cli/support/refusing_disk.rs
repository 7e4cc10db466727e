//! A library to preload, which makes syncs and locks fail with the error number in `DISK_ERRNO`.
//! `shares.rs` compiles it; it is no part of the test program.

unsafe extern "C" {
    fn __errno_location() -> *mut i32;
}

fn refuse() -> i32 {
    let errno = std::env::var("DISK_ERRNO").unwrap().parse().unwrap();
    unsafe { *__errno_location() = errno };
    -1
}

#[unsafe(no_mangle)]
extern "C" fn fsync(_: i32) -> i32 {
    refuse()
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(_: i32) -> i32 {
    refuse()
}

#[unsafe(no_mangle)]
extern "C" fn flock(_: i32, _: i32) -> i32 {
    refuse()
}
