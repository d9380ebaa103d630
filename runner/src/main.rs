// It keeps freed memory, where the system's allocator would fault in every round's matrices anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ubdi::cli::main()
}
