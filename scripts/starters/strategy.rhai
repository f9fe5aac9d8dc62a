// A strategy chooses the commits to try. hunt derives the answer from their verdicts, so a strategy
// can be slow but never wrong. Use it with `strategy: PATH` under `regression`.

import "hunt/search" as moves;

export const description = "halves the range, taking recent commits to be likelier culprits";

// A recipe changes these under `regression.options`.
export const options = #{ samples: 64 };

// A history starts at the failing commit: P passes, F fails, B does not build.
// Candidates are positions in it.
export const examples = [
    #{ history: "FFFPPPPP", candidates: [2], trials: 4 },
    #{ history: "FFBPPPPP", candidates: [1, 2] },
];

// Returns commits for the `search.free` idle workers. The search ends when it returns none.
fn next(search) {
    if !search.is_bounded {
        return moves::look_for_pass(search);
    }
    let weights = 1.0 / (search.ages + 7);
    search.split(search.range, weights)
}
