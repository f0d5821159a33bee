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

impl Ecosystem {
    /// Each one's name, then the languages that stand for it.
    const NAMES: [(Self, &[&str]); 10] = [
        (
            Self::JavaScript,
            &["javascript", "typescript", "js", "ts", "node"],
        ),
        (Self::Python, &["python"]),
        (Self::Rust, &["rust"]),
        (Self::Go, &["go", "golang"]),
        (Self::Jvm, &["jvm", "java", "kotlin", "scala", "groovy"]),
        (Self::Ruby, &["ruby"]),
        (Self::Dart, &["dart", "flutter"]),
        (Self::DotNet, &["dotnet", ".net", "c#", "csharp"]),
        (Self::Php, &["php"]),
        (Self::Swift, &["swift"]),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1[0]
    }

    pub fn named(name: &str) -> Option<Self> {
        let has_name = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        Some(Self::NAMES.iter().find(|(_, names)| has_name(names))?.0)
    }

    /// The ecosystems that people name. `all`, like no name, gives an empty list.
    pub fn parse_all(names: &[String]) -> Result<Vec<Self>, String> {
        let parse = |name: &String| {
            Self::named(name).ok_or_else(|| {
                let known = Self::NAMES.map(|(_, own)| own[0]).join(", ");
                format!("\"{name}\" is not one of {known} or all")
            })
        };
        if names.iter().any(|name| name.eq_ignore_ascii_case("all")) {
            return Ok(Vec::new());
        }
        let mut ecosystems = names.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        ecosystems.sort_unstable();
        ecosystems.dedup();
        Ok(ecosystems)
    }
}
