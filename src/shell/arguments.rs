//! Sorts a command's words into options and operands.

use super::{Word, family, programs};
use crate::sys::words::listed;

#[derive(Debug, Default)]
pub struct Arguments<'a> {
    pub options: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// A `--` ends the options.
    pub has_separator: bool,
    /// How many of the operands follow that `--`.
    pub after_separator: usize,
    /// How many of the options precede the first operand.
    pub before_subcommand: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Flag<'a> {
    /// Without its dashes. Each letter of a cluster is a flag of its own.
    pub name: &'a str,
    pub value: Option<&'a str>,
}

#[derive(Debug, Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    /// Its place among the words after the program.
    pub index: usize,
    /// It follows an option of an unknown program, so it may be that option's value.
    pub may_be_value: bool,
}

impl<'a> Arguments<'a> {
    pub fn read(program: &str, words: &'a [Word]) -> Self {
        let program = family(program);
        let mut read = Self::default();
        let mut words = words.iter().map(|word| word.text.as_str()).enumerate();
        let mut may_be_value = false;
        while let Some((index, text)) = words.next() {
            let is_toolchain = program == "cargo" && index == 0 && text.starts_with('+');
            if text == "--" && !read.has_separator {
                (may_be_value, read.has_separator) = (false, true);
            } else if read.has_separator || text == "-" || !text.starts_with('-') {
                if !is_toolchain {
                    read.after_separator += usize::from(read.has_separator);
                    read.operands.push(Operand {
                        text,
                        index,
                        may_be_value,
                    });
                }
                may_be_value = false;
            } else {
                let wants_value = read.option(program, text);
                may_be_value = wants_value.is_none();
                if read.operands.is_empty() {
                    read.before_subcommand = read.options.len();
                }
                if let (Some(true), Some(flag)) = (wants_value, read.options.last_mut()) {
                    flag.value = words.next().map(|(_, value)| value);
                }
            }
        }
        read
    }

    /// Adds the flags in one word, and says whether the next word is a value, if that is known.
    fn option(&mut self, program: &str, text: &'a str) -> Option<bool> {
        let subcommand = self.subcommand();
        let takes_value = |option: &str| programs::takes_value(program, subcommand, option);
        let name = text.trim_start_matches('-');
        let is_long = text.starts_with("--")
            || !programs::clusters_options(program)
            || name.bytes().all(|byte| byte.is_ascii_digit())
            || (name.contains('-') && takes_value(text).is_none());
        if is_long {
            let (name, value) = name
                .split_once('=')
                .map_or((name, None), |(n, v)| (n, Some(v)));
            self.options.push(Flag { name, value });
            return if value.is_some() {
                Some(false)
            } else {
                takes_value(text)
            };
        }
        let mut wants_value = Some(false);
        for (at, letter) in name.char_indices() {
            let (name, rest) = name[at..].split_at(letter.len_utf8());
            wants_value = takes_value(&format!("-{letter}"));
            let is_attached =
                rest.starts_with('=') || programs::may_attach_value(program, subcommand, letter);
            if !rest.is_empty() && (wants_value == Some(true) || is_attached) {
                self.options.push(Flag {
                    name,
                    value: Some(rest.trim_start_matches('=')),
                });
                return Some(false);
            }
            self.options.push(Flag { name, value: None });
        }
        wants_value
    }

    pub fn subcommand(&self) -> Option<&'a str> {
        self.operands.first().map(|operand| operand.text)
    }

    /// The text of every operand.
    pub fn leading(&self) -> Vec<&'a str> {
        self.operands.iter().map(|operand| operand.text).collect()
    }

    /// Whether any of these space-separated flags, named without dashes, is given.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|flag| listed(names, flag.name))
    }

    /// The values given to any of these space-separated flags.
    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        let named = self.options.iter().filter(|flag| listed(names, flag.name));
        named.filter_map(|flag| flag.value)
    }

    /// The place of the first word after these subcommands, if the operands start with them.
    pub fn position_after(&self, subcommands: &[&str]) -> Option<usize> {
        let given = self.operands.get(..subcommands.len())?;
        let same = given
            .iter()
            .map(|operand| operand.text)
            .eq(subcommands.iter().copied());
        given.last().filter(|_| same).map(|last| last.index + 1)
    }
}
