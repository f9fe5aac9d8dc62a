use std::process::ExitCode;

use hunt::sandbox::host::supervisor;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    match arguments.as_slice() {
        [_, first, rest @ ..] if first == supervisor::ARGUMENT => supervisor::main(rest),
        _ => hunt::cli::main(),
    }
}
