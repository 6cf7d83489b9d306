//! The flags that state the rules of plain tests.

use clap::Args;
use orak_formats::{Layout, PlainRules};
use orak_model::NamedFiles;

#[derive(Args)]
#[command(next_help_heading = "Plain tests")]
pub(crate) struct PlainFlags {
    /// `lines` ignores white space at the ends of lines, `words` all of it, and `exact` none [default: lines]
    #[arg(long, value_name = "WAY")]
    compare: Option<Layout>,
    /// Accept a number whose absolute or relative error is at most this
    #[arg(long, value_name = "EPS")]
    tolerance: Option<f64>,
    /// Take `Yes` for `YES`
    #[arg(long)]
    ignore_case: bool,
    /// Solutions read this file in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// Solutions write this file in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
}

impl PlainFlags {
    pub(crate) fn rules(&self) -> PlainRules {
        PlainRules {
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            files: NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() },
        }
    }
}
