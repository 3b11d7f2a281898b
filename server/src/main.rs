/// A scene is a great many small blocks, and glibc's allocator keeps their memory after they are freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    springroom::cli::main()
}
