import "hunt/search" as moves;

export const description = "halves the range, and steps around commits that do not build";

export const options = #{
    // How many commits to try before giving up on finding a pass.
    samples: 64,
};

export const examples = [
    #{ history: "FFFFFFFFFFPPPPPP", candidates: [9], trials: 7 },
    #{ history: "FFBBBBBBBBBFFPPP", candidates: [12], trials: 9 },
    #{ history: "FFFFFBBBPPPPPPPP", candidates: [4, 5, 6, 7] },
    #{ history: "FFBBBBBBBBPBBBBB", candidates: [1, 2, 3, 4, 5, 6, 7, 8, 9] },
];

fn next(search) {
    if search.is_bounded {
        search.split(search.range, search.all.scores(1, 1), moves::odds_of_verdict(search)) + moves::last_gaps(search)
    } else {
        moves::look_for_pass(search)
    }
}
