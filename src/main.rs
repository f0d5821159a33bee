use std::io::IsTerminal;
use std::process::ExitCode;

/// musl's own allocator makes threaded commands such as `check --all` five times slower.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Before clap, whose exit code 2 for bad usage would block the user's prompt or tool call.
    let was_hook = match std::env::args_os().nth(1) {
        Some(command) if command == "hook" => {
            precept::hook::main();
            true
        }
        Some(_) => false,
        // An agent that ignores a hook's `args` runs the bare program.
        None => !std::io::stdin().is_terminal() && precept::hook::main(),
    };
    match was_hook {
        true => ExitCode::SUCCESS,
        false => precept::cli::main(),
    }
}
