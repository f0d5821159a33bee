//! Tells the name of a package or a tool from an idea, in an option that nobody wrote for the guard.

use super::known::{self, LANGUAGES};
use super::name::{Name, Reach};
use super::parse::VENDORS;
use crate::store::ecosystem::Ecosystem;
use crate::store::stance::{Statement, is_name_like};
use crate::sys::words::{has_word, is_capitalised, listed, squeeze};

const MAX_WORDS: usize = 3;

/// "Jest" of "Use the Jest library", if `option` is one name or a choice between names. `prose` is
/// the text that it stands in, without code and links. `is_among_libraries` says that it was
/// weighed against a known library.
pub fn package_named_by(option: &str, prose: &str, is_among_libraries: bool) -> Option<String> {
    let name = |own: &str| {
        let name = Statement::of(own).only_phrase()?;
        // A common word is written in lower case somewhere. A package may be, but not after "Use".
        let is_common = name.chars().all(char::is_alphabetic)
            && !is_name_like(name.get(1..)?)
            && (is_capitalised(name) || name != own)
            && has_word(prose, &name.to_lowercase());
        let is_language = Ecosystem::named(name).is_some();
        // Beside httpx, "requests" is a package, as "time" is beside jiff, and so is a word in a
        // link or in backticks.
        let is_peer = is_among_libraries
            && name.chars().all(|own| own.is_ascii_alphabetic())
            && (!has_word(prose, name)
                || !is_capitalised(name) && (name == own || name.ends_with('s')));
        let is_package = is_known(name) || is_peer || !is_common && has_shape(name);
        (is_package && !is_language).then(|| name.to_owned())
    };
    let names = option
        .split(" or ")
        .flat_map(|own| own.split(" / "))
        .flat_map(|own| own.split(", "));
    Some(names.map(name).collect::<Option<Vec<_>>>()?.join(" or "))
}

fn is_known(name: &str) -> bool {
    let entry = || known::entry(&squeeze(name)).is_some_and(known::Entry::is_package);
    !name.contains(['(', '+']) && (known::is_library(name) || entry())
}

fn has_shape(name: &str) -> bool {
    let words = Vec::from_iter(name.split(' '));
    let is_spelt_so = name
        .chars()
        .all(|own| own.is_ascii_alphanumeric() || " -_./:@".contains(own))
        && !name.contains("://");
    // `java.nio.file.WatchService` and `user.home` are code; `socket.io` and `org.a:b` are packages.
    let is_code = !name.contains([':', '/']) && name.split('.').skip(1).any(|part| part.len() > 3);
    let is_product = match words[..] {
        [word] => {
            let is_plain = !is_name_like(word.get(1..).unwrap_or_default());
            let is_plural =
                is_plain && word.ends_with('s') && !word.ends_with("is") && !word.ends_with("js");
            let is_adjective = is_capitalised(word) && word.contains('-');
            // TLS, RPC and BSD3 are protocols and licences.
            let is_acronym = !word.contains(char::is_lowercase)
                && word.matches(char::is_alphabetic).count() <= 3;
            !is_acronym && Name::new(word).reach != Reach::Near && !is_plural && !is_adjective
        }
        // "Apache FreeMarker" and "React Query", but not "Event Sourcing".
        _ => {
            let maker = squeeze(words[0]);
            let is_version =
                words.len() == 2 && words[1].parse::<f32>().is_ok() && has_shape(words[0]);
            let has_maker = listed(VENDORS, &maker) || LANGUAGES.contains_key(maker.as_str());
            is_version
                || has_maker
                    && words.len() <= MAX_WORDS
                    && words.iter().all(|word| is_name_like(word))
        }
    };
    is_spelt_so && !is_code && is_product
}
