//! The agent's own files: its settings, its transcripts, and the instruction files that it loads.

pub mod history;
pub mod instructions;
pub mod settings;
pub mod transcript;
