//! Showing what holds, and improving the rules from real use.

pub mod context;
pub mod eval;
pub mod fit;
pub mod health;
pub mod improve;
pub mod report;
pub mod stats;
pub mod suggest;
