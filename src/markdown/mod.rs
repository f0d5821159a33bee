//! Markdown as plain data: its front matter, and its outline with the byte offsets of every part.

mod front_matter;
mod outline;
mod parse;

pub use self::front_matter::{FrontMatter, Keys};
pub use self::outline::{CELL, CODE, Kind, Outline, Passage};
