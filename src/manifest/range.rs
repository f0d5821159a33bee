//! Versions, and the ranges of them that each ecosystem's requirements allow.

use std::fmt;

const MAX_PARTS: usize = 4;

/// The numbers of a version, as many as were written. `8.0` stands for every `8.0.x`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Version(Vec<u64>);

/// A version with its missing parts as zeros, which can be ordered.
type Point = [u64; MAX_PARTS];

impl Version {
    /// The version that `text` starts with.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('v');
        let end = text.find(|letter: char| !letter.is_ascii_digit() && letter != '.');
        let parts = text[..end.unwrap_or(text.len())].split('.').take(MAX_PARTS);
        let numbers: Vec<u64> = parts.map_while(|part| part.parse().ok()).collect();
        (!numbers.is_empty()).then_some(Self(numbers))
    }

    pub fn parts(&self) -> usize {
        self.0.len()
    }

    /// Whether one is the other, told more or less exactly.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own == other)
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.after(self.parts()) <= other.first()
    }

    fn first(&self) -> Point {
        std::array::from_fn(|place| self.0.get(place).copied().unwrap_or(0))
    }

    /// The first version that differs in its first `parts`.
    fn after(&self, parts: usize) -> Point {
        let mut point = self.first();
        let last = parts.clamp(1, self.parts()) - 1;
        point[last] = point[last].saturating_add(1);
        point[last + 1..].fill(0);
        point
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(u64::to_string).collect();
        formatter.write_str(&parts.join("."))
    }
}

/// What a version with no operator means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// That version: npm, Maven, Bundler, pip and version files.
    Exact,
    /// Any compatible one: Cargo.
    Compatible,
    /// That or later: the `go` directive and `rust-version`.
    Minimum,
    /// As `Exact`, but `~1.2` allows `1.9`.
    Composer,
    /// A plugin's version, as a word on its tool: another major version may be the tool's own.
    Plugin,
}

#[derive(Debug, Clone)]
pub struct Requirement {
    /// Any of these will do: each from its first point up to, but without, its second.
    ranges: Vec<(Point, Point)>,
    /// The versions that it names as its start.
    pub bases: Vec<Version>,
    /// It sets a minimum and no maximum.
    pub is_open: bool,
}

const END: Point = [u64::MAX; MAX_PARTS];

impl Requirement {
    pub fn parse(written: &str, dialect: Dialect) -> Option<Self> {
        let mut requirement = Self {
            ranges: Vec::new(),
            bases: Vec::new(),
            is_open: false,
        };
        let written = written.replace(" or ", "|").replace(" and ", ",");
        for choice in written.split('|').filter(|choice| !choice.is_empty()) {
            requirement.add(choice, dialect)?;
        }
        if requirement.ranges.is_empty() {
            requirement.ranges.push(([0; MAX_PARTS], END));
        }
        requirement.is_open = requirement.ranges.iter().any(|(_, end)| *end == END);
        Some(requirement)
    }

    fn add(&mut self, choice: &str, dialect: Dialect) -> Option<()> {
        let (mut low, mut high) = ([0; MAX_PARTS], END);
        let choice = match choice.split_once(" - ") {
            Some((from, to)) => format!(">={from} <={to}"),
            None => choice.to_owned(),
        };
        let mut operator = "";
        for word in choice.split([' ', ',']).filter(|word| !word.is_empty()) {
            let number = word.trim_start_matches(['^', '~', '>', '<', '=', '!']);
            if number.len() < word.len() {
                operator = &word[..word.len() - number.len()];
            }
            if ["", "*", "any", "latest"].contains(&number) {
                continue;
            }
            let version = Version::parse(number)?;
            let is_wild = number.ends_with(['*', 'x']);
            let (from, to) = bounds(std::mem::take(&mut operator), &version, dialect, is_wild)?;
            (low, high) = (low.max(from), high.min(to));
            self.bases
                .extend((from == version.first()).then_some(version));
        }
        self.ranges.push((low, high));
        if dialect == Dialect::Plugin {
            self.ranges.extend([
                ([0; MAX_PARTS], [low[0], 0, 0, 0]),
                ([low[0].saturating_add(1), 0, 0, 0], END),
            ]);
        }
        Some(())
    }

    /// Whether some version that `claim` stands for is allowed.
    pub fn allows(&self, claim: &Version) -> bool {
        let (from, to) = (claim.first(), claim.after(claim.parts()));
        self.ranges
            .iter()
            .any(|(low, high)| from < *high && *low < to)
    }
}

fn bounds(
    operator: &str,
    version: &Version,
    dialect: Dialect,
    is_wild: bool,
) -> Option<(Point, Point)> {
    let (first, parts) = (version.first(), version.parts());
    let significant = version.0.iter().position(|part| *part != 0);
    let compatible = version.after(significant.map_or(parts, |place| place + 1));
    Some(match (operator, dialect) {
        ("", Dialect::Compatible) if !is_wild => (first, compatible),
        ("^", _) => (first, compatible),
        ("", Dialect::Minimum) | (">=" | ">", _) => (first, END),
        ("" | "=" | "==" | "===", _) => (first, version.after(parts)),
        ("~", Dialect::Composer) | ("~>" | "~=", _) => (first, version.after(parts - 1)),
        ("~", _) => (first, version.after(2)),
        ("<", _) => ([0; MAX_PARTS], first),
        ("<=", _) => ([0; MAX_PARTS], version.after(parts)),
        ("!=", _) => ([0; MAX_PARTS], END),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Dialect::*;
    use super::*;

    #[test]
    fn each_ecosystem_has_its_own_ranges() {
        for (written, dialect, allowed, refused) in [
            ("1.0.100", Compatible, "1.0.210", "2"),
            ("0.4", Compatible, "0.4.9", "0.5"),
            ("1.0.100", Exact, "1.0", "1.0.210"),
            ("^18.2.0", Exact, "18", "17.0"),
            ("~5.3.1", Exact, "5.3.9", "5.4"),
            ("~5.3", Composer, "5.9", "6"),
            ("~> 8.1", Exact, "8.2", "8.0"),
            ("~> 8.1.1", Exact, "8.1", "8.2"),
            ("~=2.1", Exact, "2.7", "3"),
            (">=3.10, <3.13", Exact, "3.12", "3.13"),
            ("^16 || ^18", Exact, "18.1", "17"),
            ("1.2 - 1.4", Exact, "1.4.2", "1.5"),
            ("4.x", Exact, "4.9", "5"),
            ("1.22", Minimum, "1.24", "1.21"),
            ("3.28.0", Plugin, "7.7.0", "3.27.0"),
        ] {
            let requirement = Requirement::parse(written, dialect).unwrap();
            let allows = |claim| requirement.allows(&Version::parse(claim).unwrap());
            assert!(allows(allowed) && !allows(refused), "{written}");
        }
    }

    #[test]
    fn what_is_not_a_range_says_nothing() {
        for written in ["workspace:*", "${jackson.version}", "file:../x", "[1,2)"] {
            assert!(Requirement::parse(written, Exact).is_none(), "{written}");
        }
    }
}
