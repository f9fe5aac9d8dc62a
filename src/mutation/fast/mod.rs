//! The fast way: build all mutants once, and run against each only the tests that reach it.

mod baseline;
mod judge;
mod schedule;

use std::time::Duration;

use self::judge::Judge;
use super::tally::Tally;
use super::{Judgement, Status};
use crate::base::Result;
use crate::language::{Effect, Harness, Placement};
use crate::trial::Crew;

pub fn run(
    crew: &Crew,
    mut harness: Box<dyn Harness>,
    tally: &Tally<'_>,
    timeout: Option<Duration>,
) -> Result<()> {
    let mut flaky = schedule::Flaky::default();
    // A batch is as much as builds quickly. A kill that is taken back joins the next.
    loop {
        let pending = tally.pending();
        if pending.is_empty() {
            return Ok(());
        }
        tally.observer.status("building the mutants");
        let changes: Vec<_> = pending.iter().map(|index| &tally.mutant(*index).change).collect();
        let mut batch: Vec<(usize, Placement)> =
            pending.into_iter().zip(harness.prepare(crew, &changes)?).collect();

        tally.observer.status("recording what each test reaches");
        let suites = baseline::measure(crew, &*harness, &mut flaky, tally)?;
        let judge = Judge::new(&*harness, &suites, flaky, tally, timeout);
        // Workers change their trees least if the mutants that are built alone come last.
        batch.sort_by_key(|(_, placement)| matches!(placement, Placement::Alone));
        crew.each(&batch, |bench, (index, placement)| {
            let judgement = match placement {
                Placement::Switched { site, switch, probe } => {
                    judge.switched(bench, *index, Effect::Mutant { site: *site, switch: *switch }, *probe)?
                }
                Placement::Alone => judge.alone(bench, *index)?,
                Placement::Unviable(complaint) => Judgement::because(Status::Unviable, &**complaint),
                Placement::Excluded => {
                    Judgement::because(Status::NotCovered, "its file is no part of the build")
                }
            };
            tally.record(*index, judgement)
        })?;
        flaky = judge.finish()?;
    }
}
