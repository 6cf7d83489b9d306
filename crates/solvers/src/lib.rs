//! The reference solvers. Each file uses only `std` and is a valid submission on its own.
//! They share no code with the referee, so the two cannot share a bug.
//!
//! [`solver`] gives a problem's [`Solver`], to run in this process or to write out as source.

#![warn(missing_docs)]

mod orak_go;
mod stone_pile;
mod stone_row;

/// A right program for one built-in problem.
pub struct Solver {
    /// Solves the problem on stdin and stdout.
    pub main: fn() -> std::io::Result<()>,
    /// The same program as one file of Rust.
    pub source: &'static str,
}

/// The solver of the problem with this id.
pub fn solver(problem: &str) -> Option<Solver> {
    match problem {
        "28697" => Some(Solver { main: orak_go::main, source: include_str!("orak_go.rs") }),
        "31541" => Some(Solver { main: stone_row::main, source: include_str!("stone_row.rs") }),
        "9660" => Some(Solver { main: stone_pile::main, source: include_str!("stone_pile.rs") }),
        _ => None,
    }
}
