//! Markdown as plain data: its front matter, and its outline with the byte offsets of every part.

pub mod blocks;
mod front_matter;
mod generated;
pub mod links;
mod outline;
mod parse;

pub use self::front_matter::FrontMatter;
pub use self::generated::generated_notice;
pub use self::outline::{CELL, CODE, Kind, Outline, Passage};
