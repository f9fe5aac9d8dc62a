//! Reaches the verdict on one mutant. A failure is a kill only if it comes again, and the same tests
//! pass without the mutant.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use super::schedule::{Flaky, Group, Suite, Wanted};
use crate::base::{Result, lock};
use crate::language::{Build, Effect, Harness, Limit, Outcome, SuiteRun};
use crate::mutation::tally::Tally;
use crate::mutation::{Judgement, Status, usual_limit};
use crate::trial::Bench;

/// How often a test must pass without a mutant before its kills count: usually, and after it wavered.
const CONTROLS: u32 = 8;
const CONTROLS_AFTER_WAVERING: u32 = 24;
/// Slow tests get fewer of them.
const TIME_FOR_A_CONTROL: Duration = Duration::from_millis(40);
/// A mutant may make a test fail only by chance. It is killed by this many failures in so many runs.
const CHANCE_FAILURES: usize = 3;
const CHANCE_RUNS: usize = 8;
/// How often a group is run whose failures come to nothing.
const ATTEMPTS: usize = 3;
const NAMED_TESTS: usize = 100;

pub struct Judge<'a> {
    harness: &'a dyn Harness,
    suites: &'a [Suite],
    tally: &'a Tally<'a>,
    timeout: Option<Duration>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    flaky: Flaky,
    /// Suites in which some tests pass together only in the company of the rest.
    inseparable: HashSet<usize>,
    passed_controls: HashMap<Group, u32>,
    /// The last killer in each function, and in each file.
    killers: HashMap<(String, String), (usize, usize)>,
}

enum Step {
    Passed,
    Decided(Judgement),
    /// Something was learnt that changes which tests to run.
    Reconsider,
}

impl<'a> Judge<'a> {
    pub fn new(
        harness: &'a dyn Harness,
        suites: &'a [Suite],
        flaky: Flaky,
        tally: &'a Tally<'a>,
        timeout: Option<Duration>,
    ) -> Self {
        Self { harness, suites, tally, timeout, learnt: Mutex::new(Learnt { flaky, ..Learnt::default() }) }
    }

    /// Takes back the kills of tests that turned out to be flaky, and returns those tests.
    pub fn finish(self) -> Result<Flaky> {
        let flaky = std::mem::take(&mut lock(&self.learnt).flaky);
        flaky.iter().try_for_each(|(_, test)| self.tally.distrust(test, |kill| kill.tests.contains(test)))?;
        Ok(flaky)
    }

    pub fn switched(&self, bench: &mut Bench, index: usize, effect: Effect, probe: u32) -> Result<Judgement> {
        let judgement = self.judge(bench, index, Build::Switchable(effect), Some(probe))?;
        let suites = self.harness.suites_for(&self.tally.mutant(index).change.file.path);
        let is_missed = matches!(judgement.status, Status::Survived | Status::NotCovered);
        if is_missed && suites.into_iter().any(|suite| self.suites[suite].has_tests_that_need_original()) {
            let alone = self.alone(bench, index)?;
            return Ok(if alone.status == Status::Survived { judgement } else { alone });
        }
        Ok(judgement)
    }

    pub fn alone(&self, bench: &mut Bench, index: usize) -> Result<Judgement> {
        let change = &self.tally.mutant(index).change;
        match self.harness.refuses(bench, change)? {
            Some(complaint) => Ok(Judgement::because(Status::Unviable, complaint)),
            None => self.judge(bench, index, Build::Alone(change), None),
        }
    }

    fn judge(
        &self,
        bench: &mut Bench,
        index: usize,
        build: Build<'_>,
        site: Option<u32>,
    ) -> Result<Judgement> {
        let change = &self.tally.mutant(index).change;
        let path = &change.file.path;
        let places =
            [change.node().function().unwrap_or_default(), "*"].map(|place| (path.clone(), place.to_owned()));
        'anew: loop {
            let groups: Vec<Group> = {
                let learnt = lock(&self.learnt);
                let favourites: Vec<_> =
                    places.iter().filter_map(|place| learnt.killers.get(place).copied()).collect();
                let wanted = Wanted {
                    site,
                    has_shared_state: self.harness.has_shared_state(path),
                    favourites: &favourites,
                    flaky: &learnt.flaky,
                };
                let is_separable =
                    |suite: usize| self.suites[suite].is_separable && !learnt.inseparable.contains(&suite);
                let suites = self.harness.suites_for(path).into_iter();
                suites
                    .flat_map(|suite| self.suites[suite].groups(suite, is_separable(suite), &wanted))
                    .collect()
            };
            for group in &groups {
                match self.attempt(bench, build, group)? {
                    Step::Passed => {}
                    Step::Reconsider => continue 'anew,
                    Step::Decided(judgement) => {
                        let killer =
                            judgement.tests.first().and_then(|name| self.position(group.suite, name));
                        lock(&self.learnt).killers.extend(
                            killer
                                .iter()
                                .flat_map(|test| places.clone().map(|place| (place, (group.suite, *test)))),
                        );
                        return Ok(judgement);
                    }
                }
            }
            let status = if groups.is_empty() { Status::NotCovered } else { Status::Survived };
            return Ok(Judgement { tests: self.reaching(&groups, site), ..Judgement::of(status) });
        }
    }

    fn reaching(&self, groups: &[Group], site: Option<u32>) -> Vec<String> {
        let mut names = Vec::new();
        for group in groups {
            let suite = &self.suites[group.suite];
            let tests = group.tests.iter().map(|test| &suite.tests[*test]);
            let reaching = tests.filter(|test| {
                group.is_whole || site.is_none_or(|site| test.cost.reach.contains(site as usize))
            });
            names
                .extend(reaching.map(|test| &test.name).chain(group.tests.is_empty().then_some(&suite.name)));
        }
        let mut seen = HashSet::new();
        names.into_iter().filter(|name| seen.insert(*name)).take(NAMED_TESTS).cloned().collect()
    }

    fn position(&self, suite: usize, name: &str) -> Option<usize> {
        self.suites[suite].tests.iter().position(|test| test.name == name)
    }

    fn run(&self, bench: &mut Bench, build: Build<'_>, group: &Group) -> Result<SuiteRun> {
        let suite = &self.suites[group.suite];
        let names: Vec<&str> = group.tests.iter().map(|test| suite.tests[*test].name.as_str()).collect();
        let names = (names.len() < suite.tests.len()).then_some(&names[..]);
        let (time, work) = suite.cost_of(group);
        let work = (100_000 + 20 * work, Duration::from_millis(100) + 5 * time);
        let mut run = |time, seeks_deadlock| {
            self.harness.run(
                bench,
                build,
                group.suite,
                names,
                Limit { time: Some(time), work, seeks_deadlock },
            )
        };
        let full = self.timeout.unwrap_or_else(|| usual_limit(time));
        let short = full.min(Duration::from_secs(1) + 5 * time);
        // The clock depends on the machine's load, so a first timeout only earns a look, and a longer wait.
        let mut last = run(short, false)?;
        for (time, seeks_deadlock) in [(short.max(Duration::from_secs(1)), true), (full, false)] {
            if last.outcome == Outcome::TimedOut && !(seeks_deadlock && 2 * short > full) {
                last = run(time, seeks_deadlock)?;
            }
        }
        Ok(last)
    }

    fn attempt(&self, bench: &mut Bench, build: Build<'_>, group: &Group) -> Result<Step> {
        for _ in 0..ATTEMPTS {
            let failed = match self.run(bench, build, group)?.outcome {
                Outcome::Pass => break,
                Outcome::Fail(tests) => tests.into_iter().next(),
                Outcome::Endless => {
                    return Ok(Step::Decided(Judgement::because(Status::Timeout, "an endless loop")));
                }
                Outcome::Unbuildable => {
                    return Ok(Step::Decided(Judgement::because(
                        Status::Unviable,
                        "a package that uses it does not build",
                    )));
                }
                Outcome::TimedOut | Outcome::Deadlocked if !self.is_steady(bench, group, 1)? => {
                    return Ok(Step::Reconsider);
                }
                Outcome::Deadlocked => {
                    return Ok(Step::Decided(Judgement::because(Status::Timeout, "a deadlock")));
                }
                Outcome::TimedOut => {
                    return Ok(Step::Decided(Judgement::because(
                        Status::Timeout,
                        "the tests ran out of time",
                    )));
                }
            };
            // The failing test by itself is the cheapest to repeat, and is often trusted already.
            let by_itself = failed.as_ref().and_then(|name| self.position(group.suite, name));
            let by_itself =
                by_itself.filter(|_| group.tests.len() > 1 && self.suites[group.suite].is_separable);
            let by_itself =
                by_itself.map(|test| Group { suite: group.suite, tests: vec![test], is_whole: false });
            let mut fails = |group: &Group| Ok(self.run(bench, build, group)?.outcome != Outcome::Pass);
            let (witness, controls, is_kill) = match &by_itself {
                Some(test) if fails(test)? => (test, CONTROLS, true),
                _ if fails(group)? => {
                    (group, if by_itself.is_some() { CONTROLS_AFTER_WAVERING } else { CONTROLS }, true)
                }
                _ => {
                    let failures =
                        (2..CHANCE_RUNS).map(|_| fails(group).map(usize::from)).sum::<Result<usize>>()?;
                    (group, CONTROLS_AFTER_WAVERING, 1 + failures >= CHANCE_FAILURES)
                }
            };
            if !self.is_steady(bench, witness, controls)? {
                return Ok(Step::Reconsider);
            }
            if is_kill {
                let reason = if failed.is_some() { "" } else { "the tests crashed" };
                return Ok(Step::Decided(Judgement {
                    tests: Vec::from_iter(failed),
                    ..Judgement::because(Status::Killed, reason)
                }));
            }
        }
        Ok(Step::Passed)
    }

    /// Whether the group passes without a mutant. If not, it is learnt why.
    fn is_steady(&self, bench: &mut Bench, group: &Group, controls: u32) -> Result<bool> {
        let suite = &self.suites[group.suite];
        let affordable = (TIME_FOR_A_CONTROL * controls).div_duration_f64(suite.cost_of(group).0) as u32;
        let needs_original =
            suite.needs_original || group.tests.iter().any(|test| suite.tests[*test].needs_original);
        let build = if needs_original { Build::Original } else { Build::Switchable(Effect::None) };
        while lock(&self.learnt).passed_controls.get(group).copied().unwrap_or_default()
            < affordable.clamp(1, controls)
        {
            let run = self.run(bench, build, group)?;
            let mut learnt = lock(&self.learnt);
            let named = match &run.outcome {
                Outcome::Pass => {
                    *learnt.passed_controls.entry(group.clone()).or_default() += 1;
                    continue;
                }
                Outcome::Fail(tests) => tests.iter().find_map(|name| self.position(group.suite, name)),
                _ => None,
            };
            match (&group.tests[..], named) {
                (&[test], _) if !group.is_whole => {
                    learnt.flaky.insert((group.suite, suite.tests[test].name.clone()))
                }
                (_, Some(test)) if group.is_whole && group.tests.contains(&test) => {
                    learnt.flaky.insert((group.suite, suite.tests[test].name.clone()))
                }
                _ if !group.is_whole => learnt.inseparable.insert(group.suite),
                _ => {
                    let message = format!(
                        "the tests of {} sometimes fail without any mutant, and cannot be told apart",
                        suite.name
                    );
                    return Err(bench.failure(
                        message,
                        &format!("the tests of {}", suite.name),
                        &run.log,
                        "",
                    ));
                }
            };
            return Ok(false);
        }
        Ok(true)
    }
}
