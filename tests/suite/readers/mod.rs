//! The readers that every part shares.

mod markdown;
