//! `puzzler fmt`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use similar::udiff::UnifiedHunkHeader;

use super::{ExitStatus, files, save, terminal};
use crate::answers::analysis::Analysis;
use crate::answers::solve::too_large;
use crate::answers::toolkit::changes;
use crate::answers::wording::visible;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::limits::MAX_SPEC_BYTES;

/// The largest spec, in UTF-16 with its byte-order mark.
const MOST_BYTES: usize = 2 * MAX_SPEC_BYTES + 2;

#[derive(clap::Args)]
pub struct FormatArgs {
    /// Specs to rewrite in place; with none, or with -, standard input goes to standard output
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Change nothing: show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: &FormatArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let standard_input = [PathBuf::from(files::STANDARD_INPUT)];
    let mut exit = ExitStatus::Success;
    for path in if args.files.is_empty() { &standard_input[..] } else { &args.files } {
        exit = exit.max(format(path, args.check, out).unwrap_or_else(|error| terminal::report(&error)));
    }
    Ok(exit)
}

fn format(path: &Path, only_checks: bool, out: &mut dyn Write) -> Result<ExitStatus> {
    let is_standard_input = files::is_standard_input(path);
    if is_standard_input && io::stdin().is_terminal() {
        terminal::say("reading the spec from the terminal; end it with Ctrl-D");
    } else if path.is_dir() && !is_standard_input {
        let error = Diagnostic::error(format!("{} is a folder", path.display()));
        return Err(error.hint(format!("name the specs in it, as in {}", path.join("*.puz").display())).into());
    }
    let (name, bytes) = files::read_at_most(path, MOST_BYTES, too_large)?;
    let encoding = TextEncoding::of(&bytes);
    let text = encoding.decode(&bytes).ok_or_else(|| {
        let error = Diagnostic::error(format!("{name} is not UTF-8 text, so it is left as it is"));
        Error::from(error.hint("save it as UTF-8"))
    })?;
    let formatted = Analysis::named(&name, &text).formatted()?;

    if only_checks {
        if formatted == text {
            return Ok(ExitStatus::Success);
        }
        // The verdict stands even if nobody reads the differences to the end.
        let _ = show_changes(&name, &text, &formatted, out);
        return Ok(ExitStatus::Failure);
    }
    if is_standard_input {
        out.write_all(&encoding.encode(&formatted))?;
    } else if formatted != text {
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly() || !metadata.is_file()) {
            let error = Diagnostic::error(format!("{name} is read-only or not a plain file, so it is left as it is"));
            return Err(error.hint("`puzzler fmt - < FILE` prints the formatted spec").into());
        }
        save::write_whole(path, &encoding.encode(&formatted))?;
    }
    Ok(ExitStatus::Success)
}

fn show_changes(name: &str, text: &str, formatted: &str, out: &mut dyn Write) -> io::Result<()> {
    let [old, new] = [text, formatted].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    writeln!(out, "{} is not formatted:", visible(name))?;
    for hunk in changes(&old, &new, 0) {
        writeln!(out, "{}", UnifiedHunkHeader::new(&hunk))?;
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            writeln!(out, "{}{}", change.tag(), visible(change.value().trim_end_matches(['\r', '\n'])))?;
        }
    }
    Ok(())
}

/// How a spec is saved. A byte-order mark is a character of the text, so it is kept too.
#[derive(Clone, Copy)]
enum TextEncoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

impl TextEncoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        }
    }

    /// `None` if some bytes would be lost.
    fn decode(self, bytes: &[u8]) -> Option<String> {
        let Self::Utf16 { is_big_endian } = self else { return String::from_utf8(bytes.to_vec()).ok() };
        let (pairs, []) = bytes.as_chunks() else { return None };
        let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf16 { is_big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { is_big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}
