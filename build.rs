//! Tells cargo what `include_dir!` embeds, and links for a quick start.

use std::env;
use std::path::Path;
use std::process::Command;

/// What rustc asks the linker for on Linux, always as shared libraries.
const SYSTEM_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const ARCHIVES: [&str; 4] = ["libc.a", "libm.a", "libgcc.a", "libgcc_eh.a"];

fn main() -> std::io::Result<()> {
    // `include_dir!` notices a changed file, but not a new one.
    for folder in ["commands", "demo", "packs", "references", "skills"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let target = variable("TARGET");
    // Whoever sets flags for the linker or a sanitizer has chosen how to link.
    let has_own_flags = ["crt-static", "link", "sanitizer"]
        .iter()
        .any(|flag| variable("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    if target.ends_with("-linux-gnu") && target == variable("HOST") && !has_own_flags {
        // Relocating the program's tables would cost a hook more than its work.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        if ARCHIVES.into_iter().all(is_installed) {
            link_statically(Path::new(&variable("OUT_DIR")))?;
        }
    }
    Ok(())
}

#[expect(clippy::disallowed_methods, reason = "not git")]
fn is_installed(archive: &str) -> bool {
    let found = Command::new("cc")
        .arg(format!("-print-file-name={archive}"))
        .output();
    found.is_ok_and(|found| found.stdout.starts_with(b"/"))
}

/// Loading shared libraries is a quarter of a hook's time. `+crt-static` would avoid it, but a
/// package cannot set that for itself, so linker scripts stand in for the libraries.
fn link_statically(folder: &Path) -> std::io::Result<()> {
    let script = format!("GROUP(-l:{})\n", ARCHIVES.join(" -l:"));
    for library in SYSTEM_LIBRARIES {
        std::fs::write(folder.join(format!("lib{library}.so")), &script)?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-static");
    Ok(())
}
