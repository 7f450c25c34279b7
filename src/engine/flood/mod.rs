//! Tracers of this kind, fastest first.

pub const TRACERS: &[super::Tracer] = &[];
