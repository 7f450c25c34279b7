//! `puzzler gen`, and the options that `stress` shares with it.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::answers::solve::Spec;
use crate::answers::toolkit::{Aim, Generator, Recipe, Terrain, Toolkit};
use crate::answers::wording::counted;
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Shape;
use crate::base::watch::Watch;
use crate::cli::files::SpecArgs;
use crate::cli::resources::ResourceArgs;
use crate::cli::save::{already_exists, create_all};
use crate::cli::{ExitStatus, terminal};

#[derive(clap::Args)]
pub struct GenerateArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// The same seed gives the same input [default: a new one, told on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Search for a board with exactly one solution
    #[arg(long, conflicts_with = "hard")]
    unique: bool,
    /// Keep the clues of a pencil puzzle symmetric under a half turn
    #[arg(long, requires = "unique")]
    symmetry: bool,
    /// Climb toward a large answer
    #[arg(long)]
    hard: bool,
    /// How many changes --hard tries
    #[arg(long, value_name = "N", default_value_t = 3000, requires = "hard")]
    steps: usize,
    /// Write SEED.in and its answer SEED.out in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write this many inputs, from consecutive seeds
    #[arg(long, value_name = "N", default_value = "1", requires = "out")]
    count: NonZeroUsize,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Inputs")]
pub struct RecipeArgs {
    /// Rows and columns, such as 8x12, or one number for a square
    #[arg(long, value_name = "RxC", value_parser = shape)]
    size: Option<Shape>,
    /// Cases in each input
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// The lie of the land
    #[arg(long, value_enum)]
    layout: Option<Terrain>,
    /// How common each kind or symbol is, such as floor=8,wall=2
    #[arg(long, value_name = "KIND=WEIGHT", value_delimiter = ',', value_parser = weight)]
    mix: Vec<(String, f64)>,
    /// Ignore the spec's `limit` statements
    #[arg(long)]
    no_limits: bool,
    /// Only this goal is answered
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
}

fn shape(text: &str) -> Result<Shape, &'static str> {
    let (rows, cols) = text.split_once(['x', 'X']).unwrap_or((text, text));
    match [rows, cols].map(|side| side.trim().parse::<NonZeroUsize>()) {
        [Ok(rows), Ok(cols)] => Ok(Shape { rows: rows.get(), cols: cols.get() }),
        _ => Err("give rows and columns, such as 8x12"),
    }
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(name, weight)| Some((name.to_owned(), weight.parse::<f32>().ok()?)));
    let parsed = parsed.filter(|(_, weight)| weight.is_finite() && *weight >= 0.0);
    parsed.map(|(name, weight)| (name, weight.into())).ok_or("write it as KIND=WEIGHT, such as floor=8,wall=2")
}

impl RecipeArgs {
    pub fn toolkit<'a>(&self, spec: &'a Spec, watch: &'a Watch) -> Result<Toolkit<'a>> {
        let toolkit = Toolkit::new(spec, self.goal.as_deref(), watch)?;
        Ok(if self.no_limits { Toolkit { limits: &[], file_limits: &[], ..toolkit } } else { toolkit })
    }

    pub fn recipe(&self, aim: Aim) -> Recipe {
        Recipe {
            size: self.size,
            cases: self.cases.map(usize::from),
            terrain: self.layout,
            mix: self.mix.clone(),
            aim,
            is_symmetric: false,
        }
    }
}

pub fn run(args: &GenerateArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let spec = args.spec.load(&[])?;
    let watch = Watch::new(args.resources.budget()?);
    let toolkit = args.recipe.toolkit(&spec, &watch)?;
    let aim = match (args.unique, args.hard) {
        (true, _) => Aim::Unique,
        (_, true) => Aim::Hard(args.steps),
        _ => Aim::Varied,
    };
    let input = |seed| {
        Generator::new(toolkit, Recipe { is_symmetric: args.symmetry, ..args.recipe.recipe(aim) }, seed)?.input()
    };
    if let Some(folder) = &args.out {
        write_files(args, folder, toolkit, input)?;
        writeln!(out, "wrote {}, with answers", counted(args.count.get(), "input"))?;
    } else {
        let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let text = input(seed)?;
        if args.seed.is_none() {
            terminal::say(&format!("seed {seed}"));
        }
        out.write_all(terminal::printable(text).as_bytes())?;
    }
    Ok(ExitStatus::Success)
}

fn write_files(
    args: &GenerateArgs,
    folder: &Path,
    toolkit: Toolkit,
    input: impl Fn(u64) -> Result<String>,
) -> Result<()> {
    let (first, count) = (args.seed.unwrap_or(1), args.count.get() as u64);
    let answer = args.recipe.goal.as_ref().map_or("out".to_owned(), |goal| format!("{goal}.out"));
    let paths = |seed: u64| ["in", &answer].map(|extension| folder.join(format!("{seed:03}.{extension}")));
    // The files that are there may be far fewer than those that are asked for.
    let seed_of = |entry: std::fs::DirEntry| entry.file_name().to_str()?.split('.').next()?.parse::<u64>().ok();
    let present = folder.read_dir().into_iter().flatten().flatten().filter_map(seed_of);
    let wanted = present.filter(|seed| seed.wrapping_sub(first) < count).flat_map(paths);
    if let Some(taken) = wanted.filter(|path| path.symlink_metadata().is_ok()).min() {
        return Err(already_exists(&taken));
    }
    for seed in (0..count).map(|step| first.wrapping_add(step)) {
        let (text, [input_path, output_path]) = (input(seed)?, paths(seed));
        let output = toolkit.output(text.as_str().into())?;
        std::fs::create_dir_all(folder)
            .map_err(|error| Diagnostic::error(format!("cannot make the folder {}: {error}", folder.display())))?;
        create_all(&[(&input_path, &text), (&output_path, &output)])?;
    }
    Ok(())
}
