//! What a file or a command line brings into a project, apart from source code.

use super::installs;
use super::range::{Dialect, Requirement};
use crate::shell::{Command, Script, Word};
use crate::store::ecosystem::Ecosystem;
use crate::sys::words::listed;

#[derive(Debug)]
pub enum FactKind {
    /// A dependency in a manifest or an install command.
    Package(Ecosystem, String),
    /// A Cargo feature, which often names the crate that it pulls in.
    Feature(String),
    /// A container image, without its registry and tag.
    Image(String),
    /// A command that runs, or a tool that a file sets up.
    Run(Box<Command>),
}

#[derive(Debug)]
pub struct Fact {
    pub kind: FactKind,
    pub line: usize,
}

/// The versions that a manifest asks of one dependency or tool.
#[derive(Debug, Clone)]
pub struct Pin {
    /// What people call it: an artifact without its group, a module without its host.
    pub name: String,
    /// As the manifest has it. Empty when any version will do.
    pub written: String,
    dialect: Dialect,
}

impl Pin {
    /// `None` when it is not a range of versions, such as a path or a variable.
    pub fn requirement(&self) -> Option<Requirement> {
        Requirement::parse(&self.written, self.dialect)
    }
}

pub struct Facts<'a> {
    pub found: Vec<Fact>,
    pub pins: Vec<Pin>,
    /// The dependencies among `found` that only an extra or a feature brings in.
    pub optional: Vec<String>,
    /// The name that the manifest gives its own package.
    pub own_name: Option<String>,
    pub own_version: Option<String>,
    /// The names of the scripts in a package.json, deno.json or composer.json.
    pub scripts: Vec<String>,
    /// Parsing shell is the costly part, so a script is parsed only if this says that it matters.
    is_relevant: &'a dyn Fn(&str) -> bool,
}

impl<'a> Facts<'a> {
    pub fn new(is_relevant: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            found: Vec::new(),
            pins: Vec::new(),
            optional: Vec::new(),
            own_name: None,
            own_version: None,
            scripts: Vec::new(),
            is_relevant,
        }
    }

    fn add(&mut self, kind: FactKind, line: usize) {
        self.found.push(Fact { kind, line });
    }

    pub fn dependency(&mut self, ecosystem: Ecosystem, written: &str, line: usize) {
        let name = installs::package_name(ecosystem, written);
        if !name.is_empty() {
            self.add(FactKind::Package(ecosystem, name.to_owned()), line);
        }
    }

    pub(super) fn pin(&mut self, name: &str, written: &str, dialect: Dialect) {
        let mut written = written.trim().to_owned();
        // Java 8 calls itself 1.8.
        if let Some(short) = written.strip_prefix("1.").filter(|_| name == "java") {
            written = format!("{short}|{written}");
        }
        self.pins.push(Pin {
            name: name.to_owned(),
            written,
            dialect,
        });
    }

    /// A Python requirement: `name[extra]>=1.2 ; marker  # comment`.
    pub(super) fn requirement(&mut self, written: &str, line: usize) {
        self.dependency(Ecosystem::Python, written, line);
        let name = installs::package_name(Ecosystem::Python, written);
        if name.starts_with(char::is_alphabetic) {
            let rest = written.trim()[name.len()..].split([';', '#', '\\']).next();
            let range = rest.and_then(|rest| rest.rsplit(']').next()).unwrap_or("");
            self.pin(name, range.trim_matches([' ', '(', ')']), Dialect::Exact);
        }
    }

    /// Notes the package's own name or version, if that is what `key` holds.
    pub(super) fn own(&mut self, key: &str, value: &str) {
        match key {
            "name" => self.own_name = Some(value.to_owned()),
            "version" => self.own_version = Some(value.to_owned()),
            _ => {}
        }
    }

    pub fn feature(&mut self, name: &str, line: usize) {
        self.add(FactKind::Feature(name.to_owned()), line);
    }

    pub fn image(&mut self, written: &str, line: usize) {
        let name = written
            .rsplit('/')
            .next()
            .and_then(|last| last.split([':', '@']).next());
        self.add(FactKind::Image(name.unwrap_or("").to_owned()), line);
    }

    pub fn tool(&mut self, name: &str, line: usize) {
        self.add(
            FactKind::Run(Command::new(vec![Word::known(name)]).into()),
            line,
        );
    }

    /// Shell text that starts on `line` of a file.
    pub fn script(&mut self, text: &str, line: usize) {
        if (self.is_relevant)(text) {
            for command in Script::parse_file(text).commands {
                self.command(&command, line + command.line - 1);
            }
        }
    }

    pub fn command(&mut self, command: &Command, line: usize) {
        if let Some((ecosystem, names)) = installs::packages(command) {
            for name in names {
                self.dependency(ecosystem, name, line);
            }
            let arguments = command.arguments();
            let features = arguments
                .values("F features")
                .filter(|_| ecosystem == Ecosystem::Rust);
            for feature in features.flat_map(|list| list.split([',', ' '])) {
                self.feature(feature, line);
            }
        }
        if listed(
            "brew apt apt-get apk dnf yum choco winget corepack",
            command.program(),
        ) {
            let operands = command.arguments().leading();
            for tool in operands
                .iter()
                .skip(1)
                .filter(|_| listed("install add enable use prepare", operands[0]))
            {
                self.tool(tool.split(['@', '=']).next().unwrap_or(tool), line);
            }
        }
        if listed("npm pnpm yarn bun", command.program())
            && let ["create" | "init", starter, ..] = command.arguments().leading()[..]
        {
            self.tool(
                &format!(
                    "create-{}",
                    installs::package_name(Ecosystem::JavaScript, starter)
                ),
                line,
            );
        }
        if !command.words.is_empty() {
            self.add(
                FactKind::Run(
                    Command {
                        input: None,
                        ..command.clone()
                    }
                    .into(),
                ),
                line,
            );
        }
    }
}
