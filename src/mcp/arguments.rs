//! The arguments of the tools that read. The model reads these comments as their descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct DomainName {
    /// The domain's name, as list_domains gives it.
    pub domain: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Topic {
    /// A few words on the subject, a library's name, or a decision's id.
    pub topic: String,
}
