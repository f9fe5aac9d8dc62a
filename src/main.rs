use std::process::ExitCode;

use hunt::language::go::build_cache;
use hunt::sandbox::host::supervisor;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    match arguments.as_slice() {
        [_, first, rest @ ..] if first == supervisor::ARGUMENT => supervisor::main(rest),
        [_, first] if first == build_cache::ARGUMENT => build_cache::main(),
        _ => hunt::cli::main(),
    }
}
