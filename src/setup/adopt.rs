//! Setting directives aside, so that a later `adopt` offers only what has changed.

use anyhow::{Result, ensure};

use crate::guard::sight::{Directive, Standing};
use crate::store::{Layer, Project, set_aside};

/// Sets aside the directives at these places, each `FILE:LINE`, and with `rest`, all that are open.
pub fn set_aside(
    project: &Project,
    directives: &mut [Directive],
    places: &[String],
    rest: bool,
) -> Result<()> {
    let is_at = |directive: &Directive, place: &String| {
        *place == format!("{}:{}", directive.file, directive.line)
    };
    for place in places {
        let is_known = directives.iter().any(|directive| is_at(directive, place));
        ensure!(
            is_known,
            "no directive starts at {place}; `precept adopt` lists them as FILE:LINE"
        );
    }
    let is_chosen = |directive: &&mut Directive| {
        let is_named = places.iter().any(|place| is_at(directive, place));
        match directive.standing {
            Standing::Open => rest || is_named,
            Standing::OnSight => is_named,
            Standing::Checked | Standing::SetAside => false,
        }
    };
    let mut chosen: Vec<&mut Directive> = directives.iter_mut().filter(is_chosen).collect();
    for is_personal in [false, true] {
        let layer = if is_personal {
            Layer::user()?
        } else {
            project.writable_layer()
        };
        let own = chosen.iter().filter(|own| own.is_personal == is_personal);
        set_aside::add(
            &layer,
            own.map(|own| (own.file.as_str(), own.sentence.as_str())),
        )?;
    }
    for directive in &mut chosen {
        directive.standing = Standing::SetAside;
        directive.rules.clear();
    }
    Ok(())
}
