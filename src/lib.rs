//! puzzler.
