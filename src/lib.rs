//! Precept makes a project's rules and decisions hold in Claude Code. See ARCHITECTURE.md.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod agent;
pub mod audit;
pub mod cli;
pub mod directives;
pub mod guard;
pub mod history;
pub mod hook;
pub mod learn;
pub mod learnings;
pub mod ledger;
pub mod log;
pub mod manifest;
pub mod markdown;
pub mod mcp;
pub mod patch;
pub mod remind;
pub mod setup;
pub mod shell;
pub mod source;
pub mod state;
pub mod store;
pub mod sys;
pub mod tree;
