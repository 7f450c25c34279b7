//! Redoing only the tiles whose inputs have changed.
//!
//! A pass writes two sets of layers in turn, so the set that it is about to write still holds what it gave two
//! runs ago. Where its inputs are as they were then, that is right already. So neither a part of the board
//! that has settled nor one that blinks costs anything.

use std::rc::Rc;

use super::layers::{Layer, LayerId, Layers};
use crate::base::bits::accelerated;
use crate::base::error::Result;

/// What one pass reads, and what it has written.
pub(super) struct Redo {
    inputs: Vec<LayerId>,
    outputs: Vec<LayerId>,
    /// The run before last, and the last.
    earlier: [LastRun; 2],
    stale: Vec<bool>,
}

#[derive(Default)]
struct LastRun {
    time: u64,
    input_serials: Vec<u64>,
    outputs: Vec<Rc<Layer>>,
}

/// What a pass has to do.
pub(super) struct PendingWork<'a> {
    pub layers: &'a Layers,
    /// By tile.
    pub stale: &'a mut [bool],
    pub outputs: Vec<&'a mut Layer>,
    pub time: u64,
}

impl Redo {
    pub fn new(inputs: Vec<LayerId>, outputs: Vec<LayerId>) -> Self {
        Self { inputs, outputs, earlier: Default::default(), stale: Vec::new() }
    }

    /// The outputs take their places only at the end, so a pass may write a layer that it reads.
    pub fn run(&mut self, layers: &mut Layers, pass: impl FnOnce(PendingWork) -> Result<()>) -> Result<()> {
        let (run, time) = (&mut self.earlier[0], layers.now());
        let serials = self.inputs.iter().map(|&input| layers[input].serial);
        let has_all_changed = self.inputs.iter().any(|&input| layers[input].all_changed > run.time);
        let is_all_stale = run.time == 0 || has_all_changed || !serials.clone().eq(run.input_serials.iter().copied());
        run.input_serials.clear();
        run.input_serials.extend(serials);
        self.stale.resize(layers.layout.tile_count(), false);
        self.stale.fill(is_all_stale);
        for &input in self.inputs.iter().filter(|&&input| !is_all_stale && layers[input].changed > run.time) {
            let (tiles, since) = (self.stale.iter_mut().zip(&layers[input].stamps), run.time);
            accelerated(
                #[inline(always)]
                || {
                    for (stale, &stamp) in tiles {
                        *stale |= stamp > since;
                    }
                },
            );
        }
        while run.outputs.len() < self.outputs.len() {
            run.outputs.push(Rc::new(layers.blank()?));
        }

        // A layer that somebody has kept, to compare with later, is copied here.
        let outputs = run.outputs.iter_mut().map(Rc::make_mut).collect();
        pass(PendingWork { layers, stale: &mut self.stale, outputs, time })?;
        for (&id, output) in self.outputs.iter().zip(&mut run.outputs) {
            if layers.wraps {
                Rc::make_mut(output).wrap(layers.layout, time);
            }
            layers.put(id, Rc::clone(output));
        }
        run.time = time;
        self.earlier.swap(0, 1);
        Ok(())
    }
}
