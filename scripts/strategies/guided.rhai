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

// What each clue multiplies a commit's chance by. They are rounded from a fit to the culprits of
// BugHunter's BIC-RT data set.
const CHANGES_SOURCE = 3;
const CHANGES_SUSPECT_LANGUAGE = 6;
const CHANGES_SUSPECT_FOLDER = 2.5;
const CHANGES_SUSPECT_FILE = 12;
const CHANGES_SOURCE_AND_THE_TEST = 7;
// For each of these distances from the fix's lines within which blame names the commit.
const BLAMED = 3;
const BLAME_DISTANCES = [0, 5, 30];

const MOST_FILES_BLAMED = 12;
const MOST_HUNKS_BLAMED = 20;

// The chance that a commit from before the culprit fails in the known way too.
const OLDER_FAILURE = 0.1;
// The chance that the bug once showed in another way.
const FAILURE_HAS_CHANGED = 0.1;
const TRIALS_ON_CLUES_ALONE = 6;

fn ending(path) {
    path.file_name().capture(#"\.(\w+)$"#) ?? ""
}

// Without a fix: the sources that the failure names, or that are named like the test.
fn named_by_failure(clues, sources) {
    let names = clues.failure.captures(#"([\w-]+)\.\w+(?::\d|", line)"#);
    let named = as_set(names + clues.tests.map(|test| paths::tested_name(test)));
    sources.filter(|path| stem(path) in named)
}

fn blamed_within(search, changes, distance) {
    let blamed = search.set([]);
    for change in changes.extract(0, MOST_FILES_BLAMED) {
        for hunk in change.hunks.extract(0, MOST_HUNKS_BLAMED) {
            blamed |= search.clues.blame(change.path, hunk.first - distance, hunk.last + distance);
        }
    }
    blamed
}

// How likely each commit is to be the culprit, before any trial.
fn prior(search) {
    let clues = search.clues;
    let sources = clues.paths.filter(|path| paths::is_source(path));
    let changes = clues.changes.filter(|change| paths::is_source(change.path));
    let suspects = if changes.is_empty { named_by_failure(clues, sources) } else { changes.map(|it| it.path) };
    let folders = as_set(suspects.map(|path| folder(path)));
    let endings = as_set(suspects.map(|path| ending(path)));

    // Commits too old to be examined are taken to be ordinary ones.
    let unexamined = search.all - clues.examined;
    let on_source = clues.touching(sources);
    let in_language = clues.touching(sources.filter(|path| endings.is_empty() || ending(path) in endings));
    let weights = (on_source | unexamined).scores(CHANGES_SOURCE, 1)
        * (in_language | unexamined).scores(CHANGES_SUSPECT_LANGUAGE, 1)
        * clues.touching(sources.filter(|path| folder(path) in folders)).scores(CHANGES_SUSPECT_FOLDER, 1)
        * clues.touching(suspects).scores(CHANGES_SUSPECT_FILE, 1)
        * (clues.touching(clues.tests) & on_source).scores(CHANGES_SOURCE_AND_THE_TEST, 1);
    for distance in BLAME_DISTANCES {
        weights *= blamed_within(search, changes, distance).scores(BLAMED, 1);
    }
    weights / (search.positions + 30)
}

// Until the test has passed, the culprit may lie before a failing commit or after it.
fn look_for_pass(search, prior) {
    let tried = (search.all - search.untried).len;
    // The longer the clues mislead, the more a plain look into the gaps is worth.
    if tried > TRIALS_ON_CLUES_ALONE && tried % 2 == 0 || tried >= search.options.samples {
        return moves::sample(search);
    }
    let before_known_failures = search.all;
    for commit in (search.failed - search.failed_differently).to_array() {
        before_known_failures &= search.set(commit).ancestors();
    }
    let odds = moves::odds_of_verdict(search);
    let weights = prior * odds
        * before_known_failures.scores(1, OLDER_FAILURE)
        * search.failed_differently.ancestors().scores(FAILURE_HAS_CHANGED, 1)
        // A commit whose parent fails did not bring the failure in.
        * search.failed.children().scores(0, 1);
    search.split(search.suspects, weights, odds)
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
    if "prior" !in this || (this.awaits_failure && search.clues.failure != "") {
        this.prior = prior(search);
        this.awaits_failure = search.clues.changes.is_empty && search.clues.failure == "";
    }
    if !search.is_bounded {
        return look_for_pass(search, this.prior);
    }
    let odds = moves::odds_of_verdict(search);
    search.split(before_failure_changes(search), this.prior, odds) + search.split(search.range, this.prior, odds)
}
