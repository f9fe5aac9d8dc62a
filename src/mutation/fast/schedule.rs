//! Which tests to run against a mutant, and in what order. It is free of I/O.

use std::collections::HashSet;
use std::time::Duration;

use fixedbitset::FixedBitSet;

use crate::language::SuiteRun;

/// Tests quicker than this share a process; each slower one waits until the quicker have had their turn.
const QUICK: Duration = Duration::from_millis(25);

/// Tests by their suite's number and their name.
pub type Flaky = HashSet<(usize, String)>;

pub struct Suite {
    pub name: String,
    /// In their natural order; none if they cannot be listed.
    pub tests: Vec<Test>,
    pub whole: Cost,
    /// What a run costs before any test.
    pub start_up: Duration,
    /// Whether any of its tests can be run without the others.
    pub is_separable: bool,
    /// It passes only on a build without switches.
    pub needs_original: bool,
}

pub struct Test {
    pub name: String,
    /// Of a run of it alone.
    pub cost: Cost,
    pub needs_original: bool,
}

#[derive(Default)]
pub struct Cost {
    pub time: Duration,
    pub work: u64,
    pub reach: FixedBitSet,
}

impl From<SuiteRun> for Cost {
    fn from(run: SuiteRun) -> Self {
        Self {
            time: run.time,
            work: run.work,
            reach: run.reached.iter().map(|site| *site as usize).collect(),
        }
    }
}

/// Tests of one suite, to be run in one process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub suite: usize,
    /// In their natural order; none means the suite as it is.
    pub tests: Vec<usize>,
    /// Whether it is all of the suite that can be used.
    pub is_whole: bool,
}

/// What is known of a mutant before it is tested.
pub struct Wanted<'a> {
    /// `None` if it is built alone, so that any test may reach it.
    pub site: Option<u32>,
    /// A test that does not reach it may still notice what one that does has left behind.
    pub has_shared_state: bool,
    /// Tests that killed its neighbours, likeliest first.
    pub favourites: &'a [(usize, usize)],
    pub flaky: &'a Flaky,
}

impl Suite {
    /// The time and work that `group` takes without a mutant.
    pub fn cost_of(&self, group: &Group) -> (Duration, u64) {
        if group.is_whole {
            return (self.whole.time, self.whole.work);
        }
        let time: Duration = group.tests.iter().map(|test| self.own_time(*test)).sum();
        (self.start_up + time, group.tests.iter().map(|test| self.tests[*test].cost.work).sum())
    }

    fn own_time(&self, test: usize) -> Duration {
        self.tests[test].cost.time.saturating_sub(self.start_up)
    }

    pub fn has_tests_that_need_original(&self) -> bool {
        self.needs_original || self.tests.iter().any(|test| test.needs_original)
    }

    /// The groups to run, in order. `number` is the suite's own.
    pub fn groups(&self, number: usize, is_separable: bool, wanted: &Wanted<'_>) -> Vec<Group> {
        let reaches = |cost: &Cost| wanted.site.is_none_or(|site| cost.reach.contains(site as usize));
        let is_usable = |test: &usize| {
            let test = &self.tests[*test];
            !(wanted.site.is_some() && test.needs_original)
                && (wanted.flaky.is_empty() || !wanted.flaky.contains(&(number, test.name.clone())))
        };
        let usable = || (0..self.tests.len()).filter(is_usable);
        let (mut quick, mut slow): (Vec<usize>, Vec<usize>) = usable()
            .filter(|test| reaches(&self.tests[*test].cost))
            .partition(|test| self.own_time(*test) < QUICK);
        let is_reached_alone = !quick.is_empty() || !slow.is_empty();
        if !(is_reached_alone || reaches(&self.whole)) || (wanted.site.is_some() && self.needs_original) {
            return Vec::new();
        }
        if !is_separable || !is_reached_alone || (wanted.site.is_none() && slow.is_empty()) {
            let tests: Vec<usize> = usable().collect();
            let has_tests = self.tests.is_empty() || !tests.is_empty();
            return Vec::from_iter(has_tests.then_some(Group { suite: number, tests, is_whole: true }));
        }

        let rank = |test: &usize| {
            wanted.favourites.iter().position(|it| *it == (number, *test)).unwrap_or(usize::MAX)
        };
        slow.sort_by_key(|test| (rank(test), self.own_time(*test)));
        // A start of its own pays only if it may spare more than it costs.
        let is_worth_a_start =
            quick.iter().map(|test| self.own_time(*test)).sum::<Duration>() > 2 * self.start_up;
        let first = quick
            .iter()
            .copied()
            .filter(|test| rank(test) < usize::MAX && is_worth_a_start && quick.len() > 1)
            .min_by_key(rank);
        if let Some(earliest) = quick.first().copied().filter(|_| wanted.has_shared_state) {
            let mut bystanders: Vec<usize> =
                usable().filter(|test| *test > earliest && !reaches(&self.tests[*test].cost)).collect();
            bystanders.sort_by_key(|test| self.own_time(*test));
            let mut spent = Duration::ZERO;
            quick.extend(bystanders.into_iter().take_while(|test| {
                spent += self.own_time(*test);
                spent < QUICK
            }));
            quick.sort_unstable();
        }
        let singly = |test| vec![test];
        let lists = first
            .map(singly)
            .into_iter()
            .chain((!quick.is_empty()).then_some(quick))
            .chain(slow.into_iter().map(singly));
        lists.map(|tests| Group { suite: number, tests, is_whole: false }).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn every_steady_test_that_reaches_a_mutant_is_run_and_no_flaky_one(
            tests in proptest::collection::vec((0..60_u64, any::<bool>(), proptest::bool::weighted(0.2)), 1..12),
            (has_shared_state, is_separable, favourite) in (any::<bool>(), any::<bool>(), 0..12_usize),
        ) {
            let cost = |time, reaches: bool| Cost { time: Duration::from_millis(time), work: 0, reach: reaches.then_some(1).into_iter().collect() };
            let test = |(at, (time, reaches, _)): (usize, &(u64, bool, bool))| Test { name: at.to_string(), cost: cost(*time, *reaches), needs_original: false };
            let whole = cost(500, tests.iter().any(|test| test.1));
            let suite = Suite { name: String::new(), tests: tests.iter().enumerate().map(test).collect(), whole, start_up: Duration::from_millis(1), is_separable, needs_original: false };
            let flaky: Flaky = (0..tests.len()).filter(|at| tests[*at].2).map(|at| (0, at.to_string())).collect();
            let groups = suite.groups(0, is_separable, &Wanted { site: Some(1), has_shared_state, favourites: &[(0, favourite)], flaky: &flaky });

            let is_any_reaching = tests.iter().any(|(_, reaches, is_flaky)| *reaches && !is_flaky);
            for (at, (_, reaches, is_flaky)) in tests.iter().enumerate() {
                let is_run = groups.iter().any(|group| group.tests.contains(&at));
                if *is_flaky || *reaches || (is_separable && is_any_reaching && !has_shared_state) {
                    prop_assert_eq!(is_run, *reaches && !is_flaky);
                }
            }
            prop_assert!(groups.iter().all(|group| group.tests.is_sorted()));
        }
    }
}
