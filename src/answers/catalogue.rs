//! Finding one's way among the bundled specs.

use super::solve::Spec;
use crate::language::rules::Rules;

/// A sort of puzzle. It follows from a spec's rules, so a new spec needs no label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Family {
    /// Questions about the board as it is given.
    Regions,
    /// A traveller crosses the board.
    Routes,
    /// Light crosses the board, and nothing is chosen.
    Beams,
    /// Cells are filled in, or pieces are placed.
    Pencil,
    /// Actions move things.
    Moving,
}

impl Family {
    /// A heading for a list of such puzzles.
    pub fn title(self) -> &'static str {
        match self {
            Self::Regions => "Regions, distances and sight",
            Self::Routes => "Routes and mirrors",
            Self::Beams => "Light",
            Self::Pencil => "Pencil puzzles and placements",
            Self::Moving => "Moving things",
        }
    }

    fn of(rules: &Rules) -> Self {
        if rules.actions.is_some() {
            Self::Moving
        } else if rules.start.is_some() {
            Self::Routes
        } else if rules.has_choices() {
            Self::Pencil
        } else if rules.has_emitters() {
            Self::Beams
        } else {
            Self::Regions
        }
    }
}

impl Spec {
    /// The sort of puzzle that the first goal is.
    pub fn family(&self) -> Family {
        Family::of(&self.puzzle.goals[0].rules)
    }

    /// The names of the bundled specs whose name, title or comments hold a phrase, such as `2024 day 12`. If none
    /// does, those that hold each of its words. Case and punctuation make no difference.
    pub fn search(phrase: &str) -> Vec<&'static str> {
        let wanted = words(phrase);
        let described: Vec<_> = Self::catalogue().map(|(name, text)| (name, words(&description(name, text)))).collect();
        let matching = |holds: &dyn Fn(&[String]) -> bool| -> Vec<_> {
            described.iter().filter(|(_, words)| holds(words)).map(|(name, _)| *name).collect()
        };
        let with_phrase = matching(&|words| {
            let is_phrase =
                |stretch: &[String]| stretch.iter().zip(&wanted).all(|(word, wanted)| is_match(word, wanted));
            words.windows(wanted.len().max(1)).any(is_phrase)
        });
        match with_phrase.is_empty() {
            true => matching(&|words| wanted.iter().all(|wanted| words.iter().any(|word| is_match(word, wanted)))),
            false => with_phrase,
        }
    }
}

fn description(name: &str, text: &str) -> String {
    let lines = text.lines().filter(|line| line.starts_with('#') || line.starts_with("puzzle "));
    [name].into_iter().chain(lines.map(|line| line.trim_start_matches("puzzle "))).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// `mirror` finds `mirrors`, but day 1 is not day 12.
fn is_match(word: &str, wanted: &str) -> bool {
    if wanted.ends_with(|last: char| last.is_ascii_digit()) { word == wanted } else { word.starts_with(wanted) }
}
