use super::output::Ending;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Ending {
    Ok(2)
}

#[derive(clap::Args)]
pub struct CheckArguments {}

pub fn check(_: &CheckArguments) -> Ending {
    Ok(2)
}

pub fn worker() -> Ending {
    Ok(2)
}
