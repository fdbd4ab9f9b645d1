fn main() -> std::process::ExitCode {
    gordian::run_command_line()
}
