//! Matches the whole text of guidance against the work of a turn.

mod index;
mod model;
mod work;

pub use self::index::{Source, Texts};
pub use self::model::{FEATURES, Features, Model};
pub use self::work::Work;
