//! The present time and date.

use chrono::{DateTime, Local, NaiveDate, Utc};

pub const DAY_SECONDS: i64 = 24 * 60 * 60;

pub fn now() -> DateTime<Utc> {
    Utc::now()
}

/// The local date. It reads the time zone file, so hooks call it only when needed.
pub fn today() -> NaiveDate {
    Local::now().date_naive()
}
