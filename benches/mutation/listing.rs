//! What it costs to list mutants.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use super::subject::mutants_in;
use crate::Options;

const BYTES_IN_RUSAGE_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

/// A listing writes nothing, so it needs no copy.
pub fn measure(folder: &Path, options: &Options) {
    let mut hunt = Command::new(&options.hunt);
    hunt.current_dir(folder).args(["mutate", "--list", "--json"]).stdout(Stdio::piped());
    let start = Instant::now();
    #[expect(clippy::zombie_processes, reason = "only `wait4` tells the peak memory of one child")]
    let mut child = hunt.spawn().expect("hunt");
    let document = std::io::read_to_string(child.stdout.take().expect("a pipe")).expect("text");
    // SAFETY: zeros are a valid `rusage`, and `wait4` writes only to the two places that it is given.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        (status, usage)
    };
    let (seconds, peak) =
        (start.elapsed().as_secs_f64(), usage.ru_maxrss as f64 * BYTES_IN_RUSAGE_UNIT / 1e6);
    assert_eq!(status, 0, "hunt fails");

    let mutants = mutants_in(&document);
    let lines_of =
        |file: &str| std::fs::read_to_string(folder.join(file)).unwrap_or_default().lines().count();
    let lines: usize =
        mutants.chunk_by(|a, b| a.file == b.file).map(|of_file| lines_of(&of_file[0].file)).sum();
    let (name, count) = (folder.display(), mutants.len());
    println!("{name}: {count} mutants in files of {lines} lines, listed in {seconds:.2} s and {peak:.0} MB");
}
