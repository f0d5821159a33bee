//! The families of packages. A name means the same thing only within one.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    JavaScript,
    Python,
    Rust,
    Go,
    Jvm,
    Ruby,
    Dart,
    DotNet,
    Php,
    Swift,
}
