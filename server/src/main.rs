fn main() -> std::process::ExitCode {
    springroom::cli::main()
}
