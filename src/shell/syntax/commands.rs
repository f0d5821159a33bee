//! Lists, pipelines and compound commands.

use super::words::Within;
use super::{Body, Joint, List, Loop, Parser, Part, Stage, Statement};
use crate::sys::words::{head, listed};

/// Reserved words that end a list.
const CLOSERS: &str = "then elif else fi do done esac }";

impl Parser<'_> {
    /// The shell runs each complete line, and nothing from a line that is left open.
    pub(super) fn script(&mut self) -> List {
        let (mut list, mut complete) = (List::new(), 0);
        loop {
            self.skip_blanks();
            if self.rest.starts_with('\n') {
                complete = list.len();
                self.skip_lines();
            }
            let line = self.line;
            match self.statement() {
                _ if self.is_unclosed && !self.is_too_deep => {
                    self.broken_line.get_or_insert(line);
                    list.truncate(complete);
                    return list;
                }
                Some(statement) => list.push(statement),
                None if self.rest.is_empty() => return list,
                None => {
                    self.note_fault();
                    let stray = self.peek().len().max(1);
                    self.take(stray);
                }
            }
        }
    }

    /// Reads up to a closing word or sign.
    pub(super) fn list(&mut self) -> List {
        let next = |parser: &mut Self| {
            parser.skip_lines();
            parser.statement()
        };
        self.nested(|parser| std::iter::from_fn(|| next(parser)).collect())
    }

    pub(super) fn list_through(&mut self, closer: &str) -> List {
        let list = self.list();
        if !self.eat(closer) {
            self.note_fault();
        }
        list
    }

    fn statement(&mut self) -> Option<Statement> {
        const JOINTS: [(&str, Joint); 4] = [
            ("&&", Joint::And),
            ("||", Joint::Or),
            ("|&", Joint::Pipe),
            ("|", Joint::Pipe),
        ];
        let mut stages = vec![self.stage(Joint::And)?];
        while let Some(&(_, joint)) = JOINTS.iter().find(|(sign, _)| self.eat(sign)) {
            self.skip_lines();
            match self.stage(joint) {
                Some(stage) => stages.push(stage),
                None => self.note_fault(),
            }
        }
        let is_in_background = self.eat("&");
        if !self.rest.starts_with(";;") && !self.rest.starts_with(";&") {
            self.eat(";");
        }
        Some(Statement {
            stages,
            is_in_background,
        })
    }

    fn stage(&mut self, joint: Joint) -> Option<Stage> {
        let mut is_negated = false;
        while self.eat_word("!") {
            is_negated = !is_negated;
        }
        self.skip_prefix();
        let (line, mut redirects) = (self.line, Vec::new());
        let body = match self.peek() {
            word if listed(CLOSERS, word) => return None,
            _ => self.compound().or_else(|| {
                let mut words = Vec::new();
                loop {
                    redirects.extend(std::iter::from_fn(|| self.redirection()));
                    match self.word() {
                        Some(word) => words.push(word),
                        None => break,
                    }
                    if let [name] = &words[..]
                        && let [Part::Bare(name)] = &name[..]
                        && self.eat_empty_brackets()
                    {
                        return self.function(name);
                    }
                }
                (words.len() + redirects.len() > 0).then_some(Body::Simple(words))
            })?,
        };
        redirects.extend(std::iter::from_fn(|| self.redirection()));
        Some(Stage {
            joint,
            is_negated,
            line,
            body,
            redirects,
        })
    }

    /// Skips `time -p` or `coproc NAME` before a compound command. Before a simple one they are wrappers.
    fn skip_prefix(&mut self) {
        if !listed("time coproc", self.peek()) {
            return;
        }
        let opens =
            |word: &&str| word.starts_with('(') || listed("{ ! [[ for while until if case", word);
        let line = head(self.rest).split('\n').next().unwrap_or("");
        let mut words = line.split_ascii_whitespace().enumerate().take(3);
        let opener = words.find(|(place, word)| {
            opens(word) && (*place < 2 || line.starts_with("coproc") || line.starts_with("time -p"))
        });
        if let Some((_, opener)) = opener {
            self.take(crate::sys::text::span_of(self.rest, opener).start);
        }
    }

    fn compound(&mut self) -> Option<Body> {
        if self.is_at_arithmetic("") {
            return Some(Body::Test(vec![self.parts(Within::Brackets)]));
        }
        if self.eat("(") {
            return Some(Body::Subshell(self.list_through(")")));
        }
        let keyword = self.peek();
        if !listed("{ [[ if while until for select case function", keyword) {
            return None;
        }
        self.eat(keyword);
        Some(match keyword {
            "{" => Body::Group(self.list_through("}")),
            "[[" => self.test(),
            "if" => self.conditional(),
            "while" => Body::Arms(vec![(self.list_through("do"), self.list_through("done"))]),
            "until" => Body::Arms(vec![
                (self.list_through("do"), List::new()),
                (List::new(), self.list_through("done")),
            ]),
            "case" => self.case(),
            "function" => {
                let name = self.name();
                self.eat_empty_brackets();
                self.function(&name)?
            }
            _ => self.for_loop(),
        })
    }

    fn name(&mut self) -> String {
        self.skip_blanks();
        self.take_until(|sign| super::SEPARATORS.contains(&sign))
            .to_owned()
    }

    fn eat_empty_brackets(&mut self) -> bool {
        let inside = self.rest.trim_start_matches([' ', '\t']).strip_prefix('(');
        let after = inside.and_then(|inside| inside.trim_start_matches(' ').strip_prefix(')'));
        after.inspect(|after| self.rest = after).is_some()
    }

    fn function(&mut self, name: &str) -> Option<Body> {
        self.skip_lines();
        let body = self.nested(|parser| parser.stage(Joint::And))?;
        Some(Body::Function(name.to_owned(), Box::new(body)))
    }

    fn test(&mut self) -> Body {
        let mut words = Vec::new();
        loop {
            self.skip_lines();
            if self.eat_word("]]") {
                return Body::Test(words);
            }
            match self.word() {
                Some(word) => words.push(word),
                None if self.rest.is_empty() => break,
                // An operator, which means something else here.
                None => drop(self.take(1)),
            }
        }
        self.note_fault();
        Body::Test(words)
    }

    fn conditional(&mut self) -> Body {
        let mut arms = vec![(self.list_through("then"), self.list())];
        while self.eat_word("elif") {
            arms.push((self.list_through("then"), self.list()));
        }
        self.eat_word("else");
        arms.push((List::new(), self.list_through("fi")));
        Body::Arms(arms)
    }

    fn case(&mut self) -> Body {
        let mut tested: Vec<_> = self.word().into_iter().collect();
        let (line, mut arms) = (self.line, Vec::new());
        self.skip_lines();
        self.eat_word("in");
        loop {
            self.skip_lines();
            if self.eat_word("esac") {
                break;
            }
            self.eat("(");
            while let Some(pattern) = self.word() {
                tested.push(pattern);
                self.skip_blanks();
                self.eat("|");
            }
            if !self.eat(")") {
                self.note_fault();
                break;
            }
            arms.push((List::new(), self.list()));
            self.take_until(|sign| !matches!(sign, ';' | '&' | '|'));
        }
        let test = Statement {
            stages: vec![Stage {
                joint: Joint::And,
                is_negated: false,
                line,
                body: Body::Test(tested),
                redirects: Vec::new(),
            }],
            is_in_background: false,
        };
        arms.insert(0, (vec![test], List::new()));
        Body::Arms(arms)
    }

    fn for_loop(&mut self) -> Body {
        let variable = self.name();
        self.skip_lines();
        let values = match self.eat_word("in") {
            true => std::iter::from_fn(|| self.word()).collect(),
            // The head of `for ((…))`, or zsh's list in brackets.
            false if self.rest.starts_with('(') => vec![self.parts(Within::Brackets)],
            false => Vec::new(),
        };
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        let length = self.rest.len();
        let body = match self.eat_word("do") {
            true => self.list_through("done"),
            false if self.eat_word("{") => self.list_through("}"),
            false => self.nested(|parser| parser.statement().into_iter().collect()),
        };
        Body::For(Loop {
            variable,
            values,
            body,
            bytes: length - self.rest.len(),
        })
    }
}
