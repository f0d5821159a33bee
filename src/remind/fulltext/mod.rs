//! Matches the whole text of guidance against the work of a turn.

mod index;
mod postings;
mod weights;
mod work;

pub use self::index::{Source, Texts};
pub use self::weights::{FEATURES, MODEL};
pub use self::work::Work;
