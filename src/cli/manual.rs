//! Shell completions and the man page, both made from the command line's own definition.

use std::io::Write;

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, ExitStatus};
use crate::base::error::Result;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionsArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "puzzler", &mut script);
    out.write_all(&script)?;
    Ok(ExitStatus::Success)
}

/// One page, with a section for each command.
pub fn man(out: &mut dyn Write) -> Result<ExitStatus> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in cli.get_subcommands() {
        let (page, mut sections) = (Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"PUZZLER {}\"", command.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace(".SH ", ".SS ").as_bytes())?;
    }
    writeln!(out, ".SH EXAMPLES\n.nf\n{}\n.fi", super::EXAMPLES.trim_start_matches("Examples:\n"))?;
    Ok(ExitStatus::Success)
}
