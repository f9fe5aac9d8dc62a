import "hunt/search" as moves;
import "hunt/paths" as paths;

export const description = "tries the likeliest culprits first, by blame, touched files and age";

export const options = #{
    // How many commits to try before giving up on finding a pass.
    samples: 64,
};

export const examples = [
    #{ history: "FFFFFFFFFFPPPPPP", candidates: [9], trials: 5 },
    #{ history: "FFFFFBBBPPPPPPPP", candidates: [4, 5, 6, 7] },
    // The test also fails in an older stretch, from before the feature worked.
    #{ history: "FFFPPFFFFFFFFFFF", candidates: [2] },
    #{ history: "FFFPDDDDDDDDDPPP", candidates: [2] },
];

// How much likelier a commit is to be the culprit than one that changes some unrelated source.
const BLAMED_NEAR_FIX = 100;
const TOUCHES_SUSPECT_FILE = 25;
const TOUCHES_NO_SOURCE = 0.02;
// How far from the fix's own lines blame looks.
const NEARBY_LINES = 5;
const MOST_FILES_BLAMED = 12;

// The chance that a commit from before the culprit fails as well: in the known way, and in another.
const OLDER_FAILURE = 0.1;
const OLDER_DIFFERENT_FAILURE = 0.5;

// The source files that the fix changes. Without a fix: those that the failure names, or that are
// named like the test.
fn suspect_files(clues, sources) {
    let fixed = clues.changes.map(|change| change.path).filter(|path| paths::is_source(path));
    if !fixed.is_empty {
        return fixed;
    }
    let named = #{};
    for name in clues.failure.captures(#"([\w-]+)\.\w+(?::\d|", line)"#) {
        named[name] = true;
    }
    for test in clues.tests {
        named[paths::tested_name(test)] = true;
    }
    sources.filter(|path| stem(path) in named)
}

// How likely each commit is to be the culprit, before any trial.
fn prior(search) {
    let clues = search.clues;
    let sources = clues.paths.filter(|path| paths::is_source(path));
    let blamed = search.set([]);
    let changes = clues.changes.filter(|change| paths::is_source(change.path));
    for change in changes.extract(0, MOST_FILES_BLAMED) {
        for hunk in change.hunks {
            blamed |= clues.blame(change.path, hunk.first - NEARBY_LINES, hunk.last + NEARBY_LINES);
        }
    }
    let idle = if sources.is_empty { search.set([]) } else { clues.examined - clues.touching(sources) };
    let weights = idle.scores(TOUCHES_NO_SOURCE, 1)
        .max(clues.touching(suspect_files(clues, sources)).scores(TOUCHES_SUSPECT_FILE, 0))
        .max(blamed.scores(BLAMED_NEAR_FIX, 0));
    weights / (search.positions + 30)
}

// Until the test has passed, the culprit may lie before a failing commit or after it.
fn while_unbounded(search, weights) {
    if (search.all - search.untried).len >= search.options.samples {
        return [];
    }
    for commit in search.failed.to_array() {
        let chance = if commit in search.failed_differently { OLDER_DIFFERENT_FAILURE } else { OLDER_FAILURE };
        weights *= search.set(commit).ancestors().scores(1, chance);
    }
    search.split(search.suspects, weights, moves::odds_of_verdict(search))
}

// The commits between the oldest that fails in the known way and those that fail in another.
fn before_failure_changes(search) {
    let different = search.failed_differently & search.suspects & search.candidates.descendants();
    let same = (search.failed - search.failed_differently) & different.descendants();
    if different.is_empty || !(same.ancestors() & search.candidates & (search.failed - different)).is_empty {
        return search.set([]);
    }
    (search.set(same.oldest).ancestors() & search.suspects) - different.ancestors()
}

fn scope(search) {
    if search.is_bounded { search.range | before_failure_changes(search) } else { search.suspects }
}

fn next(search) {
    // Without a fix, the failure's output is the best clue, and it comes later.
    let knows_failure = search.clues.failure != "";
    if "prior" !in this || (knows_failure && !this.knew_failure && search.clues.changes.is_empty) {
        this.prior = prior(search);
        this.knew_failure = knows_failure;
    }
    if !search.is_bounded {
        return while_unbounded(search, this.prior);
    }
    let odds = moves::odds_of_verdict(search);
    search.split(before_failure_changes(search), this.prior, odds) + search.split(search.range, this.prior, odds)
}
