//! The readers that every part shares.

mod layers;
mod manifests;
mod markdown;
mod source;
mod terminal;
mod tree;
