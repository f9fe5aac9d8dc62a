// A fix repairs an old tree before it is built. Use it with `- script: PATH` under `fixes`.

export const description = "builds against releases, since old snapshots are gone";

export const examples = [
    #{
        commit: #{ date: "2015-06-01" },
        before: #{ "pom.xml": "<version>1.2-SNAPSHOT</version>" },
        after: #{ "pom.xml": "<version>1.2</version>" },
    },
];

// `tree` has exists, read, contains, glob, write, replace, replace_regex, copy, remove, run and give_up.
// `commit` has id, parents, author, email, subject, date and time.
fn fix(tree, commit) {
    if commit.date < "2016-01-01" {
        tree.replace("**/pom.xml", "-SNAPSHOT", "");
    }
}
