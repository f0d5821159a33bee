//! How a language writes its comments and strings, and the languages of which only that is known.

use super::Language;
use super::quotes::{DOUBLE, Quote, SINGLE, TRIPLE, TRIPLE_SINGLE};
use crate::sys::words::listed;

pub struct Syntax {
    /// In lower case: what follows the last dot of a file's name, or the whole of a name with none.
    pub endings: &'static str,
    /// The programs that a `#!` line names.
    pub interpreters: &'static str,
    pub line_comments: &'static [&'static str],
    /// Each opening with its closing.
    pub block_comments: &'static [(&'static str, &'static str)],
    pub comments_nest: bool,
    /// Words may be written bare, so the `#` of `a#b` and the `//` of a URL start no comment.
    pub has_bare_words: bool,
    /// Letters and signs that may stand before a quote. Each `#` must follow its closing too.
    pub prefixes: &'static str,
    /// The first that fits counts.
    pub quotes: &'static [Quote],
    /// What opens a heredoc, if anything does.
    pub heredoc: &'static str,
    pub quirks: Quirks,
}

/// What the lexer does for a few languages alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirks {
    None,
    /// Regexes between slashes.
    Regexes,
    /// Those, and JSX elements.
    Jsx,
    /// Regexes, symbols, `%w()` and `=begin`.
    Ruby,
    /// `<?php`, and `->` and `\` in paths.
    Php,
    /// Scripts and styles between tags.
    Page,
}

const PLAIN: Syntax = Syntax {
    endings: "",
    interpreters: "",
    line_comments: &[],
    block_comments: &[],
    comments_nest: false,
    has_bare_words: false,
    prefixes: "",
    quotes: &[DOUBLE, SINGLE],
    heredoc: "",
    quirks: Quirks::None,
};
pub const C_LIKE: Syntax = Syntax {
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    ..PLAIN
};
pub const HASHED: Syntax = Syntax {
    line_comments: &["#"],
    ..PLAIN
};
/// For languages in which `'` is also a prime, or marks a type or a symbol.
const WITH_CHARACTERS: &[Quote] = &[TRIPLE, DOUBLE.lines(), Quote::CHARACTER];

#[rustfmt::skip]
static OTHERS: &[Syntax] = &[
    Syntax {
        endings: "c h cc cpp cxx hpp hh hxx m mm cu cuh ino glsl hlsl wgsl metal d",
        prefixes: "R",
        quotes: &[Quote::of("R\"(").to(")\"").lines().raw(), DOUBLE, Quote::CHARACTER],
        ..C_LIKE
    },
    Syntax { endings: "sol proto prisma thrift cls trigger apex qml hx vala", ..C_LIKE },
    Syntax { endings: "zig", quotes: &[Quote::of("\\\\").to("\n").raw(), DOUBLE, SINGLE], block_comments: &[], ..C_LIKE },
    Syntax { endings: "gleam move cairo", quotes: WITH_CHARACTERS, ..C_LIKE },
    Syntax { endings: "css", line_comments: &[], ..C_LIKE },
    Syntax { endings: "scss sass less styl", has_bare_words: true, ..C_LIKE },
    Syntax {
        endings: "sh bash zsh ksh fish bats",
        interpreters: "sh bash zsh ksh dash fish",
        has_bare_words: true,
        quotes: &[Quote::of("$'").to("'").lines(), DOUBLE.lines().holes("$("), SINGLE.lines().raw()],
        heredoc: "<<",
        ..HASHED
    },
    Syntax {
        endings: "ps1 psm1",
        block_comments: &[("<#", "#>")],
        quotes: &[Quote::of("@\"").to("\n\"@").lines().raw(), Quote::of("@'").to("\n'@").lines().raw(), DOUBLE.raw().holes("$("), SINGLE.raw()],
        ..HASHED
    },
    Syntax {
        endings: "pl pm",
        interpreters: "perl",
        block_comments: &[("=pod", "\n=cut"), ("=head1", "\n=cut")],
        has_bare_words: true,
        heredoc: "<<",
        ..HASHED
    },
    Syntax { endings: "r", quotes: &[DOUBLE.lines(), SINGLE.lines()], ..HASHED },
    Syntax { endings: "jl", block_comments: &[("#=", "=#")], quotes: WITH_CHARACTERS, ..HASHED },
    Syntax { endings: "nim", block_comments: &[("#[", "]#")], quotes: WITH_CHARACTERS, ..HASHED },
    Syntax { endings: "ex exs cr coffee", quotes: &[TRIPLE.holes("#{"), TRIPLE_SINGLE, DOUBLE.holes("#{"), SINGLE], ..HASHED },
    Syntax { endings: "gd mojo pyx bzl star graphql gql cmake", quotes: &[TRIPLE, TRIPLE_SINGLE, DOUBLE, SINGLE], ..HASHED },
    Syntax { endings: "tf tfvars hcl", line_comments: &["#", "//"], quotes: &[DOUBLE.holes("${")], heredoc: "<<", ..C_LIKE },
    Syntax { endings: "nix", quotes: &[DOUBLE.holes("${")], has_bare_words: true, ..HASHED },
    Syntax { endings: "sql psql", line_comments: &["--"], quotes: &[SINGLE.lines().raw()], ..C_LIKE },
    Syntax {
        endings: "lua luau",
        interpreters: "lua",
        line_comments: &["--"],
        block_comments: &[("--[[", "]]")],
        quotes: &[DOUBLE, SINGLE, Quote::of("[[").to("]]").lines().raw()],
        ..PLAIN
    },
    Syntax { endings: "hs elm purs", line_comments: &["--"], block_comments: &[("{-", "-}")], comments_nest: true, quotes: WITH_CHARACTERS, ..PLAIN },
    Syntax { endings: "ml mli", block_comments: &[("(*", "*)")], comments_nest: true, quotes: WITH_CHARACTERS, ..PLAIN },
    Syntax { endings: "fs fsi fsx", block_comments: &[("(* ", "*)")], quotes: WITH_CHARACTERS, ..C_LIKE },
    Syntax { endings: "clj cljs cljc edn el lisp scm rkt", line_comments: &[";"], quotes: &[DOUBLE.lines()], ..PLAIN },
    Syntax { endings: "erl hrl", line_comments: &["%"], ..PLAIN },
    Syntax { endings: "vb", line_comments: &["'"], quotes: &[DOUBLE.raw()], ..PLAIN },
    // In settings and markup, what is quoted is the content.
    Syntax { endings: "yml yaml toml ini cfg mk makefile justfile dockerfile", has_bare_words: true, quotes: &[], ..HASHED },
    Syntax { endings: "xml xaml svg csproj", block_comments: &[("<!--", "-->")], quotes: &[], ..PLAIN },
    Syntax {
        endings: "html htm vue svelte astro erb heex hbs jinja j2 twig cshtml razor",
        block_comments: &[("<!--", "-->"), ("<%#", "%>"), ("<%!--", "--%>"), ("{{!--", "--}}"), ("{# ", "#}"), ("@* ", "*@"), ("{/* ", "*/}")],
        quotes: &[],
        quirks: Quirks::Page,
        ..PLAIN
    },
];

impl Syntax {
    /// By the file's name, or else by its `#!` line.
    pub fn of(path: &str, text: &str) -> Option<&'static Self> {
        let (path, first) = (path.to_lowercase(), text.lines().next().unwrap_or(""));
        let of_language = |language: Language| &language.descriptor().syntax;
        (Language::of(&path).map(of_language))
            .or_else(|| OTHERS.iter().find(|own| listed(own.endings, ending(&path))))
            .or_else(|| Language::of_shebang(first).map(of_language))
            .or_else(|| OTHERS.iter().find(|own| own.is_run_by(first)))
    }

    pub fn is_run_by(&self, line: &str) -> bool {
        let words = line.strip_prefix("#!").unwrap_or("").split(['/', ' ']);
        let mut programs =
            words.map(|word| word.trim_end_matches(|sign: char| !sign.is_alphabetic()));
        programs.any(|program| listed(self.interpreters, program))
    }
}

pub fn ending(path: &str) -> &str {
    path.rsplit(['/', '.']).next().unwrap_or(path)
}
