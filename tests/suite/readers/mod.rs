//! The readers that every part shares.

mod manifests;
mod markdown;
