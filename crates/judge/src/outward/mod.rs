//! Our problems on other judges.

mod export;
mod referee;

pub use self::export::{PackageFormat, export};
pub use self::referee::Referee;
