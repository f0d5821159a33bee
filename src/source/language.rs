//! The languages whose imports are read. All that is known of one is in its descriptor.

use serde::{Deserialize, Serialize};

use super::imports::{self, paths, quoted, script};
use super::quotes::{DOUBLE, Quote, SINGLE, TRIPLE, TRIPLE_SINGLE};
use super::syntax::{self, C_LIKE, HASHED, Quirks, Syntax};
use crate::store::ecosystem::Ecosystem;
use crate::sys::words::listed;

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

pub(super) struct Descriptor {
    language: Language,
    ecosystem: Ecosystem,
    pub syntax: Syntax,
    pub read_import: imports::Reader,
    /// For a language in which that depends on the rest of the file.
    pub mark_local: Option<imports::Marker>,
}

impl Language {
    /// `name` is a file's name in lower case.
    pub fn of(name: &str) -> Option<Self> {
        Self::find(|syntax| listed(syntax.endings, syntax::ending(name)))
    }

    /// The language of a script that starts with this `#!` line.
    pub fn of_shebang(line: &str) -> Option<Self> {
        Self::find(|syntax| syntax.is_run_by(line))
    }

    fn find(fits: impl Fn(&Syntax) -> bool) -> Option<Self> {
        LANGUAGES
            .iter()
            .find(|own| fits(&own.syntax))
            .map(|own| own.language)
    }

    pub fn ecosystem(self) -> Ecosystem {
        self.descriptor().ecosystem
    }

    pub(super) fn descriptor(self) -> &'static Descriptor {
        &LANGUAGES[self as usize]
    }
}

// Each stands at the place of its variant.
const _: () = {
    let mut place = 0;
    while place < LANGUAGES.len() {
        assert!(LANGUAGES[place].language as usize == place);
        place += 1;
    }
};

const SCRIPT_QUOTES: &[Quote] = &[DOUBLE, SINGLE, Quote::of("`").lines().holes("${")];

#[rustfmt::skip]
static LANGUAGES: [Descriptor; 13] = [
    Descriptor {
        language: Language::JavaScript,
        ecosystem: Ecosystem::JavaScript,
        syntax: Syntax {
            endings: "js jsx mjs cjs tsx",
            interpreters: "node",
            quotes: SCRIPT_QUOTES,
            quirks: Quirks::Jsx,
            ..C_LIKE
        },
        read_import: script::read,
        mark_local: None,
    },
    Descriptor {
        language: Language::TypeScript,
        ecosystem: Ecosystem::JavaScript,
        syntax: Syntax {
            endings: "ts mts cts",
            interpreters: "deno bun tsx ts-node",
            quotes: SCRIPT_QUOTES,
            quirks: Quirks::Regexes,
            ..C_LIKE
        },
        read_import: script::read,
        mark_local: None,
    },
    Descriptor {
        language: Language::Python,
        ecosystem: Ecosystem::Python,
        syntax: Syntax {
            endings: "py pyi pyw",
            interpreters: "python uv",
            prefixes: "rbfutRBFUT",
            quotes: &[
                TRIPLE.after("ft").holes("{"), TRIPLE_SINGLE.after("ft").holes("{"), TRIPLE, TRIPLE_SINGLE,
                DOUBLE.after("ft").holes("{"), SINGLE.after("ft").holes("{"), DOUBLE, SINGLE,
            ],
            ..HASHED
        },
        read_import: paths::python,
        mark_local: None,
    },
    Descriptor {
        language: Language::Rust,
        ecosystem: Ecosystem::Rust,
        syntax: Syntax {
            endings: "rs",
            comments_nest: true,
            prefixes: "brc#",
            quotes: &[DOUBLE.after("r").lines().raw(), DOUBLE.lines(), Quote::CHARACTER],
            ..C_LIKE
        },
        read_import: paths::rust,
        mark_local: Some(paths::mark_own_crate),
    },
    Descriptor {
        language: Language::Go,
        ecosystem: Ecosystem::Go,
        syntax: Syntax { endings: "go", quotes: &[DOUBLE, SINGLE, Quote::of("`").lines().raw()], ..C_LIKE },
        read_import: quoted::go,
        mark_local: None,
    },
    Descriptor {
        language: Language::Java,
        ecosystem: Ecosystem::Jvm,
        syntax: Syntax { endings: "java", quotes: &[TRIPLE, DOUBLE, SINGLE], ..C_LIKE },
        read_import: paths::jvm,
        mark_local: Some(paths::mark_own_package),
    },
    Descriptor {
        language: Language::Kotlin,
        ecosystem: Ecosystem::Jvm,
        syntax: Syntax {
            endings: "kt kts scala sbt",
            comments_nest: true,
            quotes: &[TRIPLE.raw().holes("${"), DOUBLE.holes("${"), Quote::CHARACTER, Quote::of("`")],
            ..C_LIKE
        },
        read_import: paths::jvm,
        mark_local: Some(paths::mark_own_package),
    },
    Descriptor {
        language: Language::Groovy,
        ecosystem: Ecosystem::Jvm,
        syntax: Syntax {
            endings: "groovy gradle jenkinsfile",
            quotes: &[TRIPLE.holes("${"), TRIPLE_SINGLE, DOUBLE.holes("${"), SINGLE],
            ..C_LIKE
        },
        read_import: paths::jvm,
        mark_local: Some(paths::mark_own_package),
    },
    Descriptor {
        language: Language::Ruby,
        ecosystem: Ecosystem::Ruby,
        syntax: Syntax {
            endings: "rb rake ru gemspec podspec jbuilder gemfile rakefile podfile fastfile guardfile capfile",
            interpreters: "ruby",
            quotes: &[DOUBLE.lines().holes("#{"), Quote::of("`").lines().holes("#{"), SINGLE.lines()],
            heredoc: "<<",
            quirks: Quirks::Ruby,
            ..HASHED
        },
        read_import: quoted::ruby,
        mark_local: None,
    },
    Descriptor {
        language: Language::Dart,
        ecosystem: Ecosystem::Dart,
        syntax: Syntax {
            endings: "dart",
            comments_nest: true,
            prefixes: "r",
            quotes: &[
                TRIPLE.after("r").raw(), TRIPLE_SINGLE.after("r").raw(), DOUBLE.after("r").raw(), SINGLE.after("r").raw(),
                TRIPLE.holes("${"), TRIPLE_SINGLE.holes("${"), DOUBLE.holes("${"), SINGLE.holes("${"),
            ],
            ..C_LIKE
        },
        read_import: quoted::dart,
        mark_local: None,
    },
    Descriptor {
        language: Language::CSharp,
        ecosystem: Ecosystem::DotNet,
        syntax: Syntax {
            endings: "cs csx",
            // A directive such as `#region` may be followed by any text.
            line_comments: &["//", "#region", "#endregion", "#error", "#warning"],
            prefixes: "$@",
            quotes: &[
                Quote::of("$@\"").to("\"").lines().raw().holes("{"), Quote::of("@$\"").to("\"").lines().raw().holes("{"),
                DOUBLE.after("@").lines().raw(), TRIPLE.raw(), DOUBLE.after("$").holes("{"), DOUBLE, SINGLE,
            ],
            ..C_LIKE
        },
        read_import: paths::c_sharp,
        mark_local: Some(paths::mark_own_namespace),
    },
    Descriptor {
        language: Language::Php,
        ecosystem: Ecosystem::Php,
        syntax: Syntax {
            endings: "php phtml",
            interpreters: "php",
            line_comments: &["//", "#"],
            quotes: &[DOUBLE.lines(), SINGLE.lines(), Quote::of("`").lines()],
            heredoc: "<<<",
            quirks: Quirks::Php,
            ..C_LIKE
        },
        read_import: paths::php,
        mark_local: Some(paths::mark_own_namespace),
    },
    Descriptor {
        language: Language::Swift,
        ecosystem: Ecosystem::Swift,
        syntax: Syntax {
            endings: "swift",
            comments_nest: true,
            prefixes: "#",
            quotes: &[TRIPLE.after("#").raw(), DOUBLE.after("#").raw(), TRIPLE.holes("\\("), DOUBLE.holes("\\(")],
            ..C_LIKE
        },
        read_import: paths::swift,
        mark_local: None,
    },
];
