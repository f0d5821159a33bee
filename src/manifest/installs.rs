//! The packages that a command installs.

use crate::shell::{Command, family};
use crate::store::ecosystem::Ecosystem;
use crate::store::ecosystem::Ecosystem::{
    Dart, DotNet, Go, JavaScript, Php, Python, Ruby, Rust, Swift,
};
use crate::sys::words::listed;

/// Programs, the subcommands after which package names follow, and whose packages those are.
const INSTALLERS: &[(&str, &[&str], Ecosystem)] = &[
    ("npm pnpm bun", &["install i add in a"], JavaScript),
    ("yarn deno ng astro nuxi", &["add"], JavaScript),
    ("yarn", &["global", "add"], JavaScript),
    ("expo deno", &["install"], JavaScript),
    (
        "pip pipx pipenv conda mamba micromamba",
        &["install"],
        Python,
    ),
    ("uv poetry pdm rye pixi", &["add"], Python),
    ("uv", &["pip tool", "install"], Python),
    ("cargo", &["add install"], Rust),
    ("go", &["get install"], Go),
    ("gem", &["install"], Ruby),
    ("bundle", &["add"], Ruby),
    ("dart flutter", &["pub", "add"], Dart),
    ("dart flutter", &["pub", "global", "activate"], Dart),
    ("composer", &["require req r"], Php),
    ("composer", &["global", "require"], Php),
    ("dotnet", &["package tool", "add install"], DotNet),
    ("nuget", &["install"], DotNet),
    ("paket", &["add"], DotNet),
    ("Install-Package", &[], DotNet),
    ("swift", &["package", "add-dependency"], Swift),
];

/// The ecosystem that a package manager serves.
pub fn ecosystem_of(program: &str) -> Option<Ecosystem> {
    match family(program) {
        "npx" | "pnpx" | "bunx" | "node" => Some(JavaScript),
        "python" | "uvx" => Some(Python),
        program => INSTALLERS
            .iter()
            .find(|(programs, ..)| listed(programs, program))
            .map(|installer| installer.2),
    }
}

/// The packages that the command adds, as they are written in it.
pub fn packages(command: &Command) -> Option<(Ecosystem, Vec<&str>)> {
    let (program, arguments) = (family(command.program()), command.arguments());
    if arguments.has("dry-run help") {
        return None;
    }
    let operands = arguments.leading();
    match (program, &operands[..]) {
        ("dotnet", ["add", "package", name, ..] | ["add", _, "package", name, ..]) => {
            return Some((DotNet, vec![name]));
        }
        ("uv", ["run", ..]) | ("uvx", _) => {
            return Some((Python, arguments.values("with").collect()));
        }
        ("rails", ["generate" | "g", generator, ..]) if generator.contains(':') => {
            return Some((Ruby, vec![generator]));
        }
        ("go", ["run", module, ..]) if module.contains('@') => return Some((Go, vec![module])),
        ("go", ["mod", "edit", ..]) => return Some((Go, arguments.values("require").collect())),
        ("npm" | "pnpm", ["pkg", "set", settings @ ..]) => {
            let names = settings
                .iter()
                .filter_map(|setting| setting.split_once("ependencies.")?.1.split('=').next());
            return Some((JavaScript, names.collect()));
        }
        _ => {}
    }
    let (_, subcommands, ecosystem) = INSTALLERS.iter().find(|(programs, subcommands, _)| {
        let given = operands.get(..subcommands.len());
        listed(programs, program)
            && given.is_some_and(|given| {
                subcommands
                    .iter()
                    .zip(given)
                    .all(|(any, word)| listed(any, word))
            })
    })?;
    let names = operands[subcommands.len()..].iter().copied();
    Some((
        *ecosystem,
        names.filter(|name| !name.ends_with("@none")).collect(),
    ))
}

/// The package's name in a requirement such as `name[extra]>=1`, `@scope/name@2` or a repository's address.
pub fn package_name(ecosystem: Ecosystem, written: &str) -> &str {
    fn before<'a>(text: &'a str, ends: &[char]) -> &'a str {
        text.split(ends).next().unwrap_or(text)
    }
    let written = written.trim();
    match ecosystem {
        _ if written.starts_with(['.', '/', '-', '#', '$', ';']) => "",
        Swift => written
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit('/')
            .next()
            .unwrap_or(""),
        JavaScript => {
            let name = written.rsplit("npm:").next().unwrap_or(written);
            name.match_indices('@')
                .find(|(at, _)| *at > 0)
                .map_or(name, |(at, _)| &name[..at])
        }
        Python => before(
            written,
            &[
                '[', '=', '<', '>', '~', '!', ';', '@', ' ', '\t', '(', '#', ',',
            ],
        ),
        Dart => before(written.trim_start_matches("dev:"), &[':']),
        Ecosystem::Jvm => written
            .match_indices(':')
            .nth(1)
            .map_or(written, |(at, _)| &written[..at]),
        Go | Rust | Ruby | Php | DotNet => before(written, &['@', ':', '=', ',', ' ']),
    }
}
