//! Getting a project and Claude Code ready.

pub mod adopt;
pub mod doctor;
pub mod import;
pub mod init;
pub mod install;
pub mod item;
mod native;
pub mod pack;
mod proposals;
pub mod survey;
pub mod team;
pub mod wiring;
pub mod writer;
