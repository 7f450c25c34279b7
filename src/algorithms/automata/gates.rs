//! Runs a circuit over the board. All its instructions run on a strip of a few tiles while that is in cache.

use std::ops::Range;

use super::circuit::{Bit, Circuit};
use super::layers::{Layer, LayerId, Layers, TILE};
use super::program::{FORMS, GateInstruction, GateOperand, GateProgram, GateShape, TallyUse};
use super::redo::{PendingWork, Redo};
use super::tally::{ROWS_ABOVE, RowSums, VECTOR};
use crate::base::bits::accelerated;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// The most words in a strip.
const STRIP: usize = 4 * TILE;

/// Starts on a line of the cache, and has room for a vector more than a strip.
#[repr(align(64))]
struct StripRegister([u64; STRIP + VECTOR]);

/// A pass that gives some layers the values of some bits.
pub struct Gates {
    program: GateProgram,
    /// If the program reads rare layers: a shorter one, and by tile whether that will do.
    shortcut: Option<(GateProgram, Vec<bool>)>,
    redo: Redo,
    /// The programs', and then two that a tally works in.
    registers: Vec<StripRegister>,
}

/// Some words of every layer.
#[derive(Clone, Copy)]
struct Strip<'a> {
    layers: &'a Layers,
    start: usize,
    len: usize,
}

impl Gates {
    /// The layers get only the cells where their bits hold, and nothing of the margin.
    pub fn new(circuit: &mut Circuit, outputs: &[(LayerId, Bit)]) -> Self {
        let (layers, bits): (Vec<LayerId>, Vec<Bit>) = outputs.iter().copied().unzip();
        let program = compile(circuit, &bits);
        let near_rare = program.layers_read.iter().filter_map(|layer| circuit.rare.get(layer));
        let far_from_each = near_rare.map(|is_near| is_near.iter().map(|is| !is).collect::<Vec<bool>>());
        let is_ordinary = far_from_each.reduce(|all, one| all.iter().zip(one).map(|(all, one)| all & one).collect());
        let shortcut = is_ordinary.map(|is_ordinary| {
            let bits: Vec<Bit> = bits.iter().map(|&bit| circuit.ordinarily(bit)).collect();
            (compile(circuit, &bits), is_ordinary)
        });
        let programs = || shortcut.iter().map(|(short, _)| short).chain([&program]);
        let mut layers_read: Vec<LayerId> = programs().flat_map(|one| &one.layers_read).copied().collect();
        layers_read.sort_unstable();
        layers_read.dedup();
        let registers = programs().map(|one| one.registers).max().unwrap_or(0) + 2;
        let registers = (0..registers).map(|_| StripRegister([0; STRIP + VECTOR])).collect();
        Self { program, shortcut, redo: Redo::new(layers_read, layers), registers }
    }

    pub fn run(&mut self, layers: &mut Layers, watch: &Watch) -> Result<()> {
        let Self { program, shortcut, redo, registers } = self;
        let short_at = |tile: usize| shortcut.as_ref().filter(|(_, is_ordinary)| is_ordinary[tile]);
        redo.run(layers, |PendingWork { layers, stale, mut outputs, time }| {
            outputs.iter_mut().for_each(|output| output.begin_write(layers.layout));
            let Range { start: mut first, end } = layers.layout.tiles();
            while let Some(skipped) = stale[first..end].iter().position(|&is_stale| is_stale) {
                first += skipped;
                let short = short_at(first).map(|(short, _)| short);
                let is_alike = |&tile: &usize| stale[tile] && short_at(tile).is_some() == short.is_some();
                let count = (first..end).take(STRIP / TILE).take_while(is_alike).count();
                let (strip, program) =
                    (Strip { layers, start: first * TILE, len: count * TILE }, short.unwrap_or(program));
                accelerated(
                    #[inline(always)]
                    || strip.run(program, registers, &mut outputs, time),
                );
                watch.spend(count * (program.instructions.len() + 1))?;
                first += count;
            }
            Ok(())
        })
    }
}

fn compile(circuit: &mut Circuit, outputs: &[Bit]) -> GateProgram {
    if let [only] = *outputs
        && let Some((layer, rule)) = circuit.as_count_rule(only)
    {
        return GateProgram::of_count_rule(layer, rule);
    }
    let mut bits: Vec<Bit> = outputs.iter().map(|&bit| circuit.minimised(bit)).collect();
    bits.iter_mut().filter(|bit| **bit == Bit::TRUE).for_each(|bit| *bit = circuit.load(LayerId::BOARD));
    GateProgram::new(circuit, &bits)
}

impl<'a> Strip<'a> {
    /// A restless output is written straight from its last gate. Any other is compared with what it held.
    #[inline(always)]
    fn run(self, program: &GateProgram, registers: &mut [StripRegister], outputs: &mut [&mut Layer], time: u64) {
        let (layers, tiles) = (self.layers, self.start / TILE..(self.start + self.len) / TILE);
        let board = |tile: usize| &layers[LayerId::BOARD].words[tile * TILE..][..TILE];
        for (instruction, end) in program.instructions.iter().zip(&program.ends) {
            let end = end.filter(|&end| outputs[end].is_restless());
            self.execute(instruction, registers, end.map(|end| &mut outputs[end].words[self.start..][..self.len]));
        }
        for (index, (output, &result)) in outputs.iter_mut().zip(&program.outputs).enumerate() {
            if output.is_restless() && program.ends.contains(&Some(index)) {
                for tile in tiles.clone().filter(|&tile| !layers.is_inner[tile]) {
                    output.words[tile * TILE..].iter_mut().zip(board(tile)).for_each(|(word, cells)| *word &= cells);
                }
                output.stamp_all(tiles.len(), time);
                continue;
            }
            let words = self.read(result, |register| &registers[register]);
            for (tile, new) in tiles.clone().zip(words.chunks_exact(TILE)) {
                if layers.is_inner[tile] {
                    output.store(layers.layout, tile, new, time);
                } else {
                    let mut on_board = [0; TILE];
                    each(&mut on_board, [new, board(tile)], |[new, board]| new & board);
                    output.store(layers.layout, tile, &on_board, time);
                }
            }
        }
    }

    /// The words of a layer so many rows down and whole words right.
    #[inline(always)]
    fn words(self, layer: LayerId, down: isize, right: isize) -> &'a [u64] {
        let offset = down + right * self.layers.layout.height() as isize;
        &self.layers[layer].words[self.start.wrapping_add_signed(offset)..][..self.len]
    }

    #[inline(always)]
    fn read(self, operand: GateOperand, register: impl Fn(usize) -> &'a StripRegister) -> &'a [u64] {
        match operand {
            GateOperand::Register(index) => &register(index).0[..self.len],
            GateOperand::Layer(layer, down) => self.words(layer, down, 0),
        }
    }

    /// A gate's result goes to `instead` of its register, if that is given.
    #[inline(always)]
    fn execute(self, instruction: &GateInstruction, registers: &mut [StripRegister], instead: Option<&mut [u64]>) {
        match *instruction {
            GateInstruction::Shift { layer, by: [down, right], target } => {
                let (column, bit) = (right.div_euclid(64), right.rem_euclid(64));
                let (near, far) = (self.words(layer, down, column), self.words(layer, down, column + 1));
                each(&mut registers[target].0[..self.len], [near, far], |[near, far]| near >> bit | far << (64 - bit));
            }
            GateInstruction::Tally { layer, ref wanted } => {
                let (registers, [lows, highs]) = registers.split_last_chunk_mut().expect("two are spare");
                let (taller, above) = (Self { len: self.len + VECTOR, ..self }, -(ROWS_ABOVE as isize));
                let columns =
                    [taller.words(layer, above, -1), taller.words(layer, above, 0), taller.words(layer, above, 1)];
                let sums = RowSums::new(columns, &mut lows.0, &mut highs.0);
                match *wanted {
                    TallyUse::Rule { ref rule, target } => {
                        sums.write_rule(rule, instead.unwrap_or(&mut registers[target].0[..self.len]))
                    }
                    TallyUse::Digits { targets, has_eights } => {
                        let [ones, twos, fours, eights] = registers.get_disjoint_mut(targets).expect("they differ");
                        let ones = &mut ones.0[..self.len];
                        match has_eights {
                            true => sums.write_digits::<true>(ones, &mut twos.0, &mut fours.0, &mut eights.0),
                            false => sums.write_digits::<false>(ones, &mut twos.0, &mut fours.0, &mut eights.0),
                        }
                    }
                }
            }
            GateInstruction::Gate { shape, operands: [a, b, c], target } => {
                let (before, rest) = registers.split_at_mut(target);
                let (out, after) = rest.split_at_mut(1);
                let register = |index: usize| if index < target { &before[index] } else { &after[index - target - 1] };
                let inputs = [self.read(a, register), self.read(b, register), self.read(c, register)];
                gate(shape, inputs, instead.unwrap_or(&mut out[0].0[..self.len]));
            }
        }
    }
}

/// Each form has a loop of its own. So has each way to invert the two commonest, which makes their inversions free.
#[inline(always)]
fn gate(shape: GateShape, inputs: [&[u64]; 3], out: &mut [u64]) {
    macro_rules! loops {
        (inversions $($inverted:literal)*; forms $($form:literal)*) => {
            match (shape.form, shape.inverted) {
                $((0, $inverted) => each(out, inputs, |words| GateShape { form: 0, inverted: $inverted }.apply(words)),)*
                $((2, $inverted) => each(out, inputs, |words| GateShape { form: 2, inverted: $inverted }.apply(words)),)*
                $(($form, _) => each(out, inputs, |words| GateShape { form: $form, ..shape }.apply(words)),)*
                _ => unreachable!("there are {FORMS} forms"),
            }
        };
    }
    loops!(inversions 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; forms 1 3 4 5 6 7 8 9);
}

#[inline(always)]
fn each<const N: usize>(out: &mut [u64], inputs: [&[u64]; N], combine: impl Fn([u64; N]) -> u64) {
    let len = out.len() / TILE * TILE;
    let inputs: [&[u64]; N] = std::array::from_fn(|index| &inputs[index][..len]);
    for (at, out) in out[..len].iter_mut().enumerate() {
        *out = combine(std::array::from_fn(|index| inputs[index][at]));
    }
}
