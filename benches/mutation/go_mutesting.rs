//! go-mutesting, timed on a random sample of its mutants.
//!
//! It tests them by file and mutator, so the start of a run is no fair sample. Its `--no-exec` pass is
//! timed instead, and the files that this writes are tested in random order with its own command.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::speed::Timing;
use super::subject::Subject;
use super::transcript::Transcript;
use crate::common::output;

pub struct Sample {
    pub timing: Timing,
    /// Their checksums.
    pub survivors: Vec<String>,
}

struct Saved {
    original: String,
    mutated: PathBuf,
    checksum: String,
}

/// The `--no-exec` pass, or as many whole files of it as fit in half the budget.
struct DryRun {
    files: Vec<String>,
    mutants: Vec<Saved>,
    seconds: f64,
    was_stopped: bool,
}

pub fn sample(subject: &Subject<'_>, program: &Path) -> Result<Sample, String> {
    let start = Instant::now();
    let mut dry = dry_run(subject, program)?;
    subject.shuffle(&mut dry.mutants, |mutant| &mutant.checksum);
    let (mut times, mut survivors) = (Vec::new(), Vec::new());
    // The last one may overrun: cutting it short would leave out just the slow ones.
    for mutant in dry.mutants.iter().take_while(|_| start.elapsed() < subject.options.budget) {
        let (survives, seconds) = test(subject, mutant);
        times.push(seconds);
        survivors.extend(survives.then(|| mutant.checksum.clone()));
    }
    if times.is_empty() {
        return Err("it tested no mutant within the budget".to_owned());
    }

    let (tested, saved) = (times.len() as f64, dry.mutants.len() as f64);
    let mean = times.iter().sum::<f64>() / tested;
    let variance = times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (tested - 1.0).max(1.0);
    let error = 100.0 * (variance / tested * (1.0 - tested / saved)).sqrt() / mean;
    let (mut basis, mut share) = (Vec::new(), 1.0);
    if tested < saved {
        basis.push(format!("a random {tested} of {saved} mutants, standard error {error:.0}%"));
    }
    if dry.was_stopped {
        share = share_of_mutants(subject, &dry.files);
        basis.push(format!("{} random files that hold {:.0}% of all", dry.files.len(), 100.0 * share));
    }
    let seconds = (dry.seconds + saved * mean) / share;
    let extrapolated_from = (!basis.is_empty()).then(|| basis.join(", in "));
    Ok(Sample { timing: Timing { seconds, mutants: (saved / share) as usize, extrapolated_from }, survivors })
}

fn dry_run(subject: &Subject<'_>, program: &Path) -> Result<DryRun, String> {
    let listed = output(subject.command(program).args(["--list-files", "./..."]));
    let mut files: Vec<_> = listed.lines().collect();
    subject.shuffle(&mut files, |file| file);
    let mut command = subject.command(program);
    command.args(["--no-exec", "--debug", "--do-not-remove-tmp-folder"]).args(files);
    let Transcript { mut lines, mut seconds, was_stopped } =
        Transcript::of(command, subject.options.budget / 2)?;
    let file_begun = |line: &str| Some(line.strip_prefix("Mutate \"")?.strip_suffix('"')?.to_owned());
    if let Some(unfinished) = lines.iter().rposition(|(_, line)| was_stopped && file_begun(line).is_some()) {
        seconds = lines[unfinished].0;
        lines.truncate(unfinished);
    }
    let mut dry = DryRun { files: Vec::new(), mutants: Vec::new(), seconds, was_stopped };
    for (_, line) in lines {
        dry.files.extend(file_begun(&line));
        let saved =
            line.strip_prefix("Save mutation into \"").and_then(|it| it.split_once("\" with checksum "));
        if let Some(((mutated, checksum), original)) = saved.zip(dry.files.last().cloned()) {
            dry.mutants.push(Saved { original, mutated: mutated.into(), checksum: checksum.to_owned() });
        }
    }
    Ok(dry)
}

/// Whether the mutant survives, and the seconds that it takes to find out.
fn test(subject: &Subject<'_>, mutant: &Saved) -> (bool, f64) {
    let (path, start) = (subject.folder().join(&mutant.original), Instant::now());
    let original = std::fs::read(&path).expect("a source file");
    std::fs::copy(&mutant.mutated, &path).expect("a writable folder");
    let tests = subject.command("go").args(["test", "-timeout", "10s"]).args(path.parent()).output();
    std::fs::write(&path, original).expect("a writable folder");
    (tests.expect("Go").status.success(), start.elapsed().as_secs_f64())
}

/// By hunt's count, which is quick to get, without the mutator that go-mutesting never runs.
fn share_of_mutants(subject: &Subject<'_>, files: &[String]) -> f64 {
    let (mut all, _) = subject.hunt(&["--list"]);
    all.retain(|mutant| mutant.operator != "conditional/negated");
    let inside =
        all.iter().filter(|mutant| files.iter().any(|it| it.trim_start_matches("./") == mutant.file));
    inside.count() as f64 / all.len() as f64
}
