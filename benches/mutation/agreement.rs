//! Whether the fast path's verdicts are those of the slow ways.

use std::path::Path;

use super::go_mutesting;
use super::subject::{Mutant, Subject};

pub fn with_plain(subject: &Subject<'_>, sample: Option<usize>) {
    let setting = sample.map(|size| {
        let (mut all, _) = subject.hunt(&["--list"]);
        subject.shuffle(&mut all, |mutant| &mutant.id);
        all.truncate(size);
        only(&all)
    });
    let mut arguments: Vec<_> = setting.as_deref().into_iter().collect();
    let (fast, fast_seconds) = subject.hunt(&arguments);
    arguments.push("--plain");
    let (plain, plain_seconds) = subject.hunt(&arguments);
    assert!(
        fast.iter().map(|it| &it.id).eq(plain.iter().map(|it| &it.id)),
        "both ways find the same mutants"
    );

    let differing: Vec<_> = fast.iter().zip(&plain).filter(|(a, b)| a.verdict() != b.verdict()).collect();
    differing.iter().for_each(|(fast, plain)| println!("  fast  {fast}\n  plain {plain}"));
    let (agreeing, all) = (fast.len() - differing.len(), fast.len());
    println!("  {agreeing} of {all} verdicts agree; fast {fast_seconds:.1} s, plain {plain_seconds:.1} s");
}

pub fn with_go_mutesting(subject: &Subject<'_>, program: &Path) {
    let sample = go_mutesting::sample(subject, program).expect("go-mutesting is sampled");
    println!("  go-mutesting: {}", sample.timing);
    // A blacklist is how hunt is asked which mutant a checksum means.
    let blacklist = subject.beside("survivors");
    std::fs::write(&blacklist, sample.survivors.join("\n")).expect("a writable folder");
    let (mut named, _) = subject.hunt(&["--list", "--blacklist", &blacklist.to_string_lossy()]);
    named.retain(|mutant| sample.survivors.iter().any(|checksum| mutant.reason.contains(checksum)));
    let judged = if named.is_empty() { Vec::new() } else { subject.hunt(&[&only(&named)]).0 };

    let mut agreeing = 0;
    for checksum in &sample.survivors {
        let listed = named.iter().find(|mutant| mutant.reason.contains(checksum));
        match listed.and_then(|listed| judged.iter().find(|mutant| mutant.id == listed.id)) {
            Some(mutant) if mutant.verdict() == "survived" => agreeing += 1,
            Some(mutant) => println!("  {checksum} is {mutant}"),
            None => println!("  {checksum} is no mutant of hunt's"),
        }
    }
    println!("  {agreeing} of its {} survivors survive in hunt", sample.survivors.len());
}

fn only(mutants: &[Mutant]) -> String {
    format!("--set=mutate.only={:?}", mutants.iter().map(|mutant| &mutant.id).collect::<Vec<_>>())
}
