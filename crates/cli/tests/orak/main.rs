//! The `orak` binary, tested as users run it: real processes, real compilers.

#[macro_use]
mod support;

mod blame;
mod browser;
mod building;
mod cache;
mod catching;
mod code_jam;
mod commands;
mod conduct;
mod debugging;
mod evidence;
mod explore;
mod files;
mod fixtures;
mod fresh_tests;
mod generators_yaml;
mod interactors;
mod interruption;
mod judge_blame;
mod judges;
mod languages;
mod manual;
mod outward;
mod package_checks;
mod packages;
mod page;
mod plain_tests;
mod polygon;
mod regressions;
mod replaying;
mod reports;
mod sandbox;
mod scoreboards;
mod scores;
mod snapshot;
mod stones;
mod strangers;
mod suites;
mod testers;
mod toolchains;
mod transcripts;
mod tutorial;
mod zips;
