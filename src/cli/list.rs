//! `puzzler list`.

use std::io::Write;

use super::Exit;
use crate::answers::solve::Spec;
use crate::base::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Print the text of this spec
    name: Option<String>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    if let Some(name) = &args.name {
        out.write_all(super::files::bundled_text(name)?.as_bytes())?;
        return Ok(Exit::Success);
    }
    for (name, text) in Spec::catalogue() {
        let spec = Spec::parse(name, text)?;
        let goals: Vec<&str> = spec.goals().collect();
        writeln!(out, "{name:<20} {:<24} {}", spec.title().unwrap_or_default(), goals.join(", "))?;
    }
    Ok(Exit::Success)
}
