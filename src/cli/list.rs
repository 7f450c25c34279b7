//! `puzzler list`.

use std::io::Write;

use super::ExitStatus;
use crate::answers::solve::Spec;
use crate::base::error::Result;

#[derive(clap::Args)]
pub struct ListArgs {
    /// The name of a spec to print, or words to look for, such as `2151` or `2024 day 12`
    #[arg(value_name = "NAME_OR_WORDS")]
    words: Vec<String>,
}

pub fn run(args: &ListArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let phrase = args.words.join(" ");
    let found = Spec::search(&phrase);
    if found.is_empty() || found.contains(&phrase.as_str()) {
        out.write_all(super::files::bundled_text(&phrase)?.as_bytes())?;
        return Ok(ExitStatus::Success);
    }
    let mut specs: Vec<(&str, Spec)> =
        found.into_iter().filter_map(|name| Some((name, Spec::bundled(name)?))).collect();
    specs.sort_by_key(|(_, spec)| spec.family());
    for (index, family) in specs.chunk_by(|one, other| one.1.family() == other.1.family()).enumerate() {
        writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, family[0].1.family().title())?;
        for (name, spec) in family {
            let goals: Vec<&str> = spec.goals().collect();
            writeln!(out, "  {name:<20} {:<28} {}", spec.title().unwrap_or_default(), goals.join(", "))?;
        }
    }
    Ok(ExitStatus::Success)
}
