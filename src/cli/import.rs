use super::output::Ending;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Ending {
    Ok(2)
}
