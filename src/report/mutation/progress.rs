//! How far a mutation run is, and how long the rest may take.

use std::time::{Duration, Instant};

use crate::base::lock;
use crate::mutation::{Observer, Progress, Status};
use crate::report::{Live, log_text};

const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
const BETWEEN_PLAIN_LINES: Duration = Duration::from_secs(10);

/// Counted from the first tested mutant, since the build before it says nothing of the rest.
pub struct Pace {
    since: Instant,
    tested_before: usize,
    last_told: Instant,
}

impl Observer for Live {
    fn status(&self, message: &str) {
        self.status(message);
    }

    fn progress(&self, progress: &Progress) {
        let (now, is_terminal) = (Instant::now(), console::user_attended_stderr());
        let mut pace = lock(&self.pace);
        let pace = pace.get_or_insert(Pace { since: now, tested_before: 0, last_told: now });
        if pace.tested_before == 0 {
            (pace.since, pace.tested_before) = (now, progress.tested);
        }
        if now - pace.last_told < if is_terminal { BETWEEN_REDRAWS } else { BETWEEN_PLAIN_LINES } {
            return;
        }
        pace.last_told = now;
        let message = describe(progress, now - pace.since, progress.tested - pace.tested_before);
        if is_terminal { self.show(&message) } else { self.line(&message) }
    }

    fn output(&self, log: &[u8]) {
        if !log.is_empty() {
            self.detail(|| log_text(log));
        }
    }
}

fn describe(Progress { counts, .. }: &Progress, took: Duration, tested: usize) -> String {
    const ENOUGH_TO_ESTIMATE: usize = 3;
    let (total, left) = (counts.0.values().sum::<usize>(), counts.get(Status::Pending));
    let done = format!(
        "{} of {total} mutants · {} caught · {} missed",
        total - left,
        counts.caught(),
        counts.missed()
    );
    if tested < ENOUGH_TO_ESTIMATE || left == 0 {
        return done;
    }
    let seconds = (took.as_secs_f64() * left as f64 / tested as f64).ceil() as u64;
    let rounded = if seconds < 120 { seconds } else { seconds.next_multiple_of(60) };
    format!("{done} · about {} left", humantime::format_duration(Duration::from_secs(rounded.max(1))))
}
