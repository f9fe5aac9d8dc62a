export const description = "tries each commit, newest first, until the answer is proved";

export const options = #{
    // Go on past the answer, through every ancestor, as BugHunter does.
    all: false,
};

export const examples = [
    #{ history: "FFP", candidates: [1], trials: 2 },
    #{ history: "FBBP", candidates: [0, 1, 2] },
    #{ history: "FBFP", candidates: [2] },
    #{ history: "FPFP", candidates: [0], trials: 1 },
    #{ history: "FPFP", candidates: [0], options: #{ all: true } },
    #{ history: "FBB", candidates: [] },
];

fn scope(search) {
    if search.options.all { search.all } else { search.suspects }
}

fn next(search) {
    (scope(search) & search.untried).take(search.free)
}
