//! Tests that run the real binary, and the real Claude Code client, in throwaway projects.
#![expect(
    clippy::disallowed_methods,
    reason = "the programs are run from outside"
)]

pub mod support;

mod agents;
mod audit;
mod guard;
mod learn;
mod ledger;
mod log;
mod readers;
mod remind;
mod setup;
mod shell;
mod ship;
mod sight;
mod trust;
