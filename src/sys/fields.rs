//! Forgiving access to a JSON object that a person edits: a value of the wrong type is reported
//! and takes its default, and the other keys still apply.

use std::cell::RefCell;
use std::path::Path;

use serde_json::Value;

use super::glob;
use super::json::Object;
use super::problem::Problem;
use super::words::{self, listed};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub object: &'a Object,
    file: &'a Path,
    problems: &'a RefCell<Vec<Problem>>,
}

impl<'a> Fields<'a> {
    pub fn new(object: &'a Object, file: &'a Path, problems: &'a RefCell<Vec<Problem>>) -> Self {
        Self {
            object,
            file,
            problems,
        }
    }

    pub fn report(&self, message: impl std::fmt::Display) {
        self.problems
            .borrow_mut()
            .push(Problem::new(self.file, None, message));
    }

    /// The value of `key` as `convert` reads it. `expected` completes "must be".
    pub fn get<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let converted = convert(self.object.get(key).filter(|value| !value.is_null())?);
        if converted.is_none() {
            self.report(format_args!("\"{key}\" must be {expected}; it is ignored"));
        }
        converted
    }

    /// Trimmed, and `None` when blank.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key, "text", Value::as_str)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key, "true or false", Value::as_bool)
    }

    pub fn count(&self, key: &str) -> Option<usize> {
        self.get(key, "a whole number", |value| {
            let whole = value
                .as_f64()
                .filter(|number| *number >= 0.0 && number.fract() == 0.0);
            whole.map(|number| number as usize)
        })
    }

    /// A list of text without its blank items. A lone string is a list of one.
    pub fn list(&self, key: &str) -> Vec<String> {
        let items = self.get(key, "a list of text", |value| {
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            let text = |item: &Value| match item {
                Value::String(text) => Some(text.trim().to_owned()),
                Value::Number(number) => Some(number.to_string()),
                Value::Null => Some(String::new()),
                _ => None,
            };
            items.iter().map(text).collect::<Option<Vec<String>>>()
        });
        items
            .into_iter()
            .flatten()
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// A list of globs. A faulty one is reported, and kept so that it does not widen its scope.
    pub fn globs(&self, key: &str) -> Vec<String> {
        let globs: Vec<String> = self
            .list(key)
            .iter()
            .flat_map(|list| glob::split_list(list))
            .collect();
        globs
            .iter()
            .filter_map(|pattern| glob::validate(pattern).err())
            .for_each(|fault| self.report(fault));
        globs
    }

    /// Reports each key that was likely meant as one of `own`, or as one of those that belong
    /// `elsewhere`, which says where. Other unknown keys may be another tool's, and are left alone.
    pub fn report_strays(&self, own: &str, elsewhere: &[(&str, &str)]) {
        for key in self.object.keys().filter(|key| !listed(own, key)) {
            let typed = words::squeeze(key);
            let is_like = |known: &&str| {
                let known = words::squeeze(known);
                let shorter = known.len().min(typed.len());
                let distance = strsim::osa_distance(&known, &typed);
                distance <= 2 && distance * 4 <= shorter
                    || shorter >= 6 && (known.starts_with(&typed) || typed.starts_with(&known))
            };
            let mut absent = own
                .split_whitespace()
                .filter(|known| !self.object.contains_key(*known));
            let place = elsewhere.iter().find(|(keys, _)| listed(keys, key));
            if let Some((_, place)) = place {
                self.report(format_args!(
                    "\"{key}\" is ignored here; it belongs in {place}"
                ));
            } else if let Some(known) = absent.find(is_like) {
                self.report(format_args!(
                    "\"{key}\" is not a key; did you mean \"{known}\"?"
                ));
            }
        }
    }

    pub fn nested(&self, key: &str) -> Option<Self> {
        self.get(key, "an object", Value::as_object)
            .map(|object| Self { object, ..*self })
    }
}
