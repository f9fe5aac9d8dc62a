import "hunt/search" as moves;

export const description = "halves the range, and stops at a commit that does not build";

export const options = #{
    // How many commits to try before giving up on finding a pass.
    samples: 64,
};

export const examples = [
    #{ history: "FFFFFFFFFFPPPPPP", candidates: [9], trials: 7 },
    #{ history: "FFFFFBBBPPPPPPPP", candidates: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] },
    #{ history: "FFFFFPFFFFFFFFFF", candidates: [4] },
    #{ history: "FFFF", candidates: [] },
];

fn next(search) {
    if !search.is_bounded {
        moves::look_for_pass(search)
    } else if (search.candidates & search.unjudged).is_empty {
        search.split(search.range) + moves::last_gaps(search)
    }
}
