//! One game against a real process. A move costs the judge one `read` and one `write`.

use std::time::Instant;

use anyhow::Result;
use orak_opponents::Opponent;
use orak_sandbox::Ticker;

use super::table::Table;
use crate::case::{Played, Recorder, Seat};
use crate::process::{Role, Stop, start_piped};
use crate::transcript::{Header, Pass, Side};

pub(super) fn play(
    seat: &mut Seat<'_>,
    n: usize,
    jooyoung: &mut dyn Opponent,
    header: Header,
) -> Result<Played> {
    let (limits, mut table) = (seat.limits, Table::new(n)?);
    let _ticker = Ticker::start()?;
    let mut recorder = Recorder::new(seat.listener);
    let (mut contestant, mut inlet, mut outlet) =
        start_piped(seat.station.contestant()?, seat.program, Role::Contestant, limits)?;
    let (mut block, mut sent) = ([0; 4096], format!("{n}\n").into_bytes());
    let mut now = Instant::now();
    loop {
        if !sent.is_empty() {
            inlet.send(&sent);
            recorder.note(Side::Judge, now, &sent);
            contestant.served(now);
            sent.clear();
        }
        if table.is_won() || outlet.open().is_none() {
            inlet.close();
        }
        if table.is_decided() {
            contestant.stop(Stop::Judged);
            break;
        }
        if outlet.total() > limits.output_bytes() {
            contestant.stop(Stop::Output);
            break;
        }
        if contestant.is_due(now) {
            inlet.flush();
            contestant.look(true)?;
        }
        if contestant.is_stuck() && (inlet.is_open() || !contestant.sample.reads_input) {
            contestant.stop(Stop::Idle);
        }
        if matches!(contestant.stopped_for(), Some(Stop::Idle | Stop::Wall)) {
            contestant.look_for_unflushed(&mut inlet, &mut outlet)?;
            break;
        }
        // Once it has ended, whatever it wrote before is still to be refereed.
        match (contestant.is_running(), outlet.open()) {
            (false, None) => break,
            (false, Some(_)) => contestant.end()?,
            (true, None) => contestant.wait()?,
            (true, Some(_)) => {}
        }
        let heard = outlet.read(&mut block)?;
        now = Instant::now();
        recorder.note(Side::Contestant, now, heard);
        table.hear(heard);
        table.answer(jooyoung, &mut sent)?;
    }
    let end = contestant.finish()?;
    if end.is_clean(limits) {
        table.hear_clean_exit();
        table.answer(jooyoung, &mut sent)?;
        recorder.note(Side::Judge, now, &sent);
    }
    let ruling = table.rule(&end, limits);
    let played = Played::new(ruling, header, vec![Pass { dialogue: recorder.dialogue, answers: None, end }]);
    Ok(Played { n: Some(n as u64), table: Some(table), ..played })
}
