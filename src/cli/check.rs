//! `puzzler check`.

use std::path::{Path, PathBuf};

use super::files::{STANDARD_INPUT, SpecArgs, read_whole, with_input};
use super::toolkit::judge::TestLabels;
use super::toolkit::protocol::{self, Protocol};
use super::{ExitStatus, save, terminal};
use crate::answers::Input;
use crate::answers::solve::Options;
use crate::answers::toolkit::{LineEnd, Toolkit};
use crate::base::error::Result;
use crate::base::watch::Watch;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("inputs").args(["grids", "protocol"]))]
pub struct CheckArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// Grid files to check too; - is standard input
    #[arg(value_name = "GRID")]
    grids: Vec<PathBuf>,
    /// The files hold only a grid, with no header
    #[arg(long)]
    bare: bool,
    /// Also hold the grids to every `limit`, and to exact spacing and line ends
    #[arg(long, requires = "inputs", conflicts_with = "bare")]
    strict: bool,
    /// Every line has to end in a carriage return and a line feed, as in Polygon
    #[arg(long, requires = "strict")]
    crlf: bool,
    /// Validate standard input, and give the verdict, as this judge's validators do
    #[arg(long = "as", value_enum, value_name = "PROTOCOL", requires = "strict")]
    protocol: Option<Protocol>,
    #[command(flatten)]
    _labels: TestLabels,
    // Polygon asks for a list of the bounds that a test reaches. It is left empty.
    #[arg(long = "testOverviewLogFileName", hide = true, requires = "protocol")]
    overview: Option<PathBuf>,
}

pub fn run(args: &CheckArgs) -> Result<ExitStatus> {
    if let Some(protocol) = args.protocol {
        return protocol::validated(protocol, validate_standard_input(args));
    }
    let spec = args.spec.load(&args.grids)?;
    terminal::show(spec.warnings());
    let watch = Watch::default();
    let toolkit = Toolkit::new(&spec, None, &watch)?;
    let mut exit = ExitStatus::Success;
    for grid in &args.grids {
        let checked = match args.strict {
            true => validate(args, toolkit, grid),
            false => with_input(&spec, Some(grid), |input| {
                spec.check(input, &Options { bare: args.bare, ..Options::default() })
            }),
        };
        exit = exit.max(checked.map_or_else(|error| terminal::report(&error), |()| ExitStatus::Success));
    }
    Ok(exit)
}

/// The outer error is the spec's or the judge's, and the inner is the input's.
fn validate_standard_input(args: &CheckArgs) -> Result<Result<()>> {
    let (spec, watch) = (args.spec.load(&[])?, Watch::default());
    if let Some(path) = &args.overview {
        save::check_replaceable(path, [args.spec.spec.as_path()])?;
        save::write_in_place(path, "")?;
    }
    Ok(validate(args, Toolkit::new(&spec, None, &watch)?, Path::new(STANDARD_INPUT)))
}

fn validate(args: &CheckArgs, toolkit: Toolkit, grid: &Path) -> Result<()> {
    let (name, bytes) = read_whole(grid)?;
    toolkit.spec.check(Input::new(&name, &bytes[..]), &Options::default())?;
    toolkit.validate(&name, &bytes, if args.crlf { LineEnd::Crlf } else { LineEnd::Lf })
}
