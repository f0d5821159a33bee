//! JSX elements. Tag names and braces hold code; the text between tags is prose.

use super::lexer::{Kind, Lexer, Skipped, is_name_byte, name_length};

impl Lexer<'_> {
    /// Whether the `<` here opens an element, rather than type parameters such as `<T,>` or `<T>(`.
    pub(super) fn opens_element(&self) -> bool {
        let after_mark = &self.rest()[1..];
        let (name, after) = after_mark.split_at(name_length(after_mark));
        match name.first() {
            None => after.starts_with(b">"),
            Some(first) => {
                let is_type = after.starts_with(b",")
                    || after.starts_with(b" extends ")
                    || after.starts_with(b" = ")
                    || name == b"const"
                    || after.starts_with(b">(") && first.is_ascii_uppercase();
                !is_type && !first.is_ascii_digit()
            }
        }
    }

    pub(super) fn element(&mut self) {
        self.descend();
        self.push(Kind::Mark, 1);
        while let Some(&byte) = self
            .rest()
            .first()
            .filter(|&&byte| is_name_byte(byte) || byte == b'.')
        {
            match byte {
                b'.' => self.push(Kind::Dot, 1),
                _ => self.push(Kind::Name, name_length(self.rest())),
            }
        }
        if self.attributes() {
            self.content();
        }
        self.push(Kind::Literal, 0);
        self.depth -= 1;
    }

    /// Reads to the end of the opening tag, and says whether the element has content.
    fn attributes(&mut self) -> bool {
        let mut type_arguments = 0usize;
        loop {
            match self.rest() {
                [] => return false,
                [b'/', b'>', ..] => {
                    self.at += 2;
                    return false;
                }
                [b'>', ..] if type_arguments == 0 => {
                    self.at += 1;
                    return true;
                }
                [b'>', ..] => (type_arguments, self.at) = (type_arguments - 1, self.at + 1),
                [b'<', ..] => (type_arguments, self.at) = (type_arguments + 1, self.at + 1),
                [b'/', b'/', ..] => self.skip_comment_past("\n"),
                [b'/', b'*', ..] => self.skip_comment_past("*/"),
                [b'{', ..] => self.braces(),
                [quote @ (b'"' | b'\''), ..] => {
                    self.at += 1;
                    self.skip_text_to(if *quote == b'"' { "\"" } else { "'" });
                }
                [byte, ..] if is_name_byte(*byte) => {
                    self.push(Kind::Name, name_length(self.rest()))
                }
                [b'=', ..] => self.push(Kind::Mark, 1),
                _ => self.at += 1,
            }
        }
    }

    fn content(&mut self) {
        loop {
            match self.rest() {
                [] => return,
                [b'<', b'/', ..] => return self.skip_past(">"),
                [b'<', ..] => self.element(),
                [b'{', ..] => self.braces(),
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                rest => {
                    let start = self.at;
                    self.at += memchr::memchr3(b'<', b'{', b'\n', rest).unwrap_or(rest.len());
                    self.note(Skipped::Text, start);
                }
            }
        }
    }

    fn braces(&mut self) {
        self.push(Kind::Mark, 1);
        self.code(Some(b'}'));
    }
}
