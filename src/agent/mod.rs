//! What Precept knows of the agents: their tools, settings and transcripts, and the instruction
//! files that they load.

pub mod action;
pub mod history;
pub mod host;
pub mod instructions;
pub mod settings;
pub mod slash_command;
pub mod tools;
pub mod transcript;

pub use self::host::Host;
