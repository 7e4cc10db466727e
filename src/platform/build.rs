//! The build script. On Linux it links the unwinder in, where the C compiler has it as an archive:
//! loading it as a shared library is a tenth of a small `wake`.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/platform/build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    if !target.ends_with("-linux-gnu") || env::var("HOST") != Ok(target) {
        return;
    }
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().map(|output| output.stdout);
    let archive = String::from_utf8(found.unwrap_or_default()).unwrap_or_default();
    if Path::new(archive.trim()).is_absolute() {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{},--no-whole-archive", archive.trim());
    }
}
