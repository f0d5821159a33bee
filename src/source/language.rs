//! Which language a file is in.

use serde::{Deserialize, Serialize};

use crate::store::ecosystem::Ecosystem;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// With JSX, so `.tsx` too.
    JavaScript,
    TypeScript,
    Python,
    Rust,
    Go,
    Java,
    /// Scala too: their comments, strings and imports read alike.
    Kotlin,
    Groovy,
    Ruby,
    Dart,
    CSharp,
    Php,
    Swift,
}

impl Language {
    /// `name` is a file's name in lower case.
    pub fn of(name: &str) -> Option<Self> {
        Some(match name.rsplit('.').next()? {
            "js" | "jsx" | "mjs" | "cjs" | "tsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "py" | "pyi" | "pyw" => Self::Python,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "kt" | "kts" | "scala" | "sbt" => Self::Kotlin,
            "groovy" | "gradle" => Self::Groovy,
            "rb" | "rake" | "ru" | "gemspec" | "podspec" | "jbuilder" => Self::Ruby,
            "gemfile" | "rakefile" | "podfile" | "fastfile" | "guardfile" | "capfile" => Self::Ruby,
            "dart" => Self::Dart,
            "cs" | "csx" => Self::CSharp,
            "php" | "phtml" => Self::Php,
            "swift" => Self::Swift,
            _ => return None,
        })
    }

    pub fn ecosystem(self) -> Ecosystem {
        match self {
            Self::JavaScript | Self::TypeScript => Ecosystem::JavaScript,
            Self::Python => Ecosystem::Python,
            Self::Rust => Ecosystem::Rust,
            Self::Go => Ecosystem::Go,
            Self::Java | Self::Kotlin | Self::Groovy => Ecosystem::Jvm,
            Self::Ruby => Ecosystem::Ruby,
            Self::Dart => Ecosystem::Dart,
            Self::CSharp => Ecosystem::DotNet,
            Self::Php => Ecosystem::Php,
            Self::Swift => Ecosystem::Swift,
        }
    }

    pub fn is_script(self) -> bool {
        self.ecosystem() == Ecosystem::JavaScript
    }
}
