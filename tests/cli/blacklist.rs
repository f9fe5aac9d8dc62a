//! Blacklists, of go-mutesting's checksums and of hunt's ids.

use serde_json::Value;

use crate::support::{Project, Run, require};

const TINY: &str = r#"package tiny

import "strings"

type Bag struct{ words []string }

// Add keeps the short words.
func (b *Bag) Add(words []string, most int) (n int) {
	for _, word := range words {
		if len(word) < most && word != "" {
			// Case does not count.
			b.words = append(b.words, strings.ToLower(word))
			n += 2
		} else {
			continue
		}
	}
	for n > most {
		n = n>>1 - most
	}
	switch n {
	case most:
		return -n
	}
	return n
}
"#;

/// All that `go-mutesting --no-exec --debug` prints for `TINY`.
const CHECKSUMS: [(&str, &str); 21] = [
    ("arithmetic/assign_invert", "98c0ddc325ac37cf8e14ed97225f2323"),
    ("arithmetic/assignment", "e852146d700fffa3014c1e4c3bb32100"),
    ("arithmetic/base", "d0f74d9c9611dab5891bcc07d5538b80"),
    ("arithmetic/bitwise", "82d7849576dff4cae5a5668b227fd5ab"),
    ("branch/case", "8bf542e41f7a13efb1b7aa0c55da02a3"),
    ("branch/else", "a15f24d6b99a994d0b8036dbaeff18c1"),
    ("branch/if", "2c6fcec923399948fac8f70be21edc66"),
    ("expression/comparison", "68076213d178664266e1ffc33736de40"),
    ("expression/comparison", "4f5ae9d3a89038ee9131d0f7eca2e6ff"),
    ("expression/remove", "52bc41a0077640a4d3f5a5f3a532d7e8"),
    ("expression/remove", "209f9c8b363b576e1b3ae5e4b30d3008"),
    ("loop/break", "5fe1860f6f0a84f8a03eedce0f70ddcb"),
    ("loop/condition", "5b5ce93d97528be9255f518d97af7209"),
    ("loop/range_break", "988d479973928e5fcd6b1853f5b049ff"),
    ("numbers/decrementer", "8727464d716a0f5535d0ff39fd4844a3"),
    ("numbers/decrementer", "43d567b108f23301b0272d24f4b35207"),
    ("numbers/incrementer", "d70bf85c676459b290fc5f10e5992e20"),
    ("numbers/incrementer", "13bafaea5e7624fe6b5dc3296af778b4"),
    ("statement/remove", "e257913ec92ee08632ec45bf8f6e3d11"),
    ("statement/remove", "4d0bb62a1a6e8850c0044c0ff475ea32"),
    ("statement/remove", "122b825370b6ea0d27ca5d94bca5c68d"),
];

const ELSE: &str = "package tiny\n\nfunc Say(quiet bool) {\n\tif quiet {\n\t\treturn\n\t} else {\n\t\tprintln(quiet)\n\t}\n}\n";
/// From go-mutesting's branch/else and statement/remove.
const ELSE_CHECKSUMS: [&str; 2] = ["f6dc0d3bd512854b3f4b4ff9ed695cc9", "1fd2fbcaaa4b6705a601946b07007e23"];

fn tiny() -> Option<Project> {
    let project = require("go").then(Project::new)?;
    project.commit("tiny", &[("go.mod", "module example.com/tiny\n\ngo 1.21\n"), ("tiny.go", TINY)]);
    Some(project)
}

fn list(project: &Project, blacklists: &[&str]) -> Run {
    let mut hunt = project.hunt_command(&["mutate", "--list", "--json", "--operators=go-mutesting"]);
    for (at, text) in blacklists.iter().enumerate() {
        let path = format!("../{at}.blacklist");
        project.write(&path, text);
        hunt.args(["--blacklist", &path]);
    }
    Run::of(&mut hunt)
}

/// One field of each ignored mutant.
#[track_caller]
fn ignored(run: &Run, field: &str) -> Vec<String> {
    let result: Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
    let ignored =
        result["mutate"]["mutants"].as_array().unwrap().iter().filter(|it| it["status"] == "ignored");
    ignored.map(|mutant| mutant[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_checksum_of_go_mutesting_ignores_its_mutant_and_nothing_is_written() {
    let Some(project) = tiny() else { return };
    let run = list(&project, &[&CHECKSUMS.map(|(_, checksum)| checksum).join("\n")]);
    let found: Vec<_> = ignored(&run, "operator").into_iter().zip(ignored(&run, "reason")).collect();
    assert_eq!(found.len(), CHECKSUMS.len(), "{run}");
    for (operator, checksum) in CHECKSUMS {
        assert!(found.iter().any(|it| it.0 == operator && it.1.contains(checksum)), "{checksum}: {run}");
    }
    assert_eq!(run.stderr.matches("in place of the checksums").count(), 1);
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn either_checksum_of_two_mutants_that_differ_only_in_layout_is_known() {
    let Some(project) = tiny() else { return };
    project.write("tiny.go", ELSE);
    for checksum in ELSE_CHECKSUMS {
        assert_eq!(ignored(&list(&project, &[checksum]), "id").len(), 1);
    }
}

#[test]
fn blacklists_are_read_as_editors_save_them() {
    let Some(project) = tiny() else { return };
    let [first, second, ..] = CHECKSUMS.map(|(_, checksum)| checksum);
    let windows = format!("\u{feff}# known\r\n\r\n  {} # the same either way\r\n", first.to_uppercase());
    let run = list(&project, &[&windows, "", &format!("// more\n{second}")]);
    assert_eq!(ignored(&run, "id").len(), 2);
    run.says(&format!("0.blacklist lists {first}: the same either way")).never_says("matches no mutant");
}

#[test]
fn the_suggested_ids_outlast_an_edit_that_voids_the_checksums() {
    let Some(project) = tiny() else { return };
    let checksum = CHECKSUMS[0].1;
    let before = list(&project, &[checksum]);
    let suggested = before.stderr.lines().find(|line| line.contains(checksum)).unwrap();
    project.write("tiny.go", &format!("// Package tiny is small.\n{TINY}"));

    let stale = list(&project, &[checksum]);
    assert!(ignored(stale.says("matches no mutant").says("0.blacklist:1:1"), "id").is_empty());
    let after = list(&project, &[suggested]);
    assert_eq!(ignored(after.never_says("checksum"), "id"), ignored(&before, "id"));
}

#[test]
fn a_malformed_line_and_a_missing_file_are_errors() {
    let Some(project) = tiny() else { return };
    list(&project, &["# fine\n 98c0ddc3\n"]).exits(2).says("neither a mutant's id").says("0.blacklist:2:2");
    project.hunt(&["mutate", "--blacklist=absent"]).exits(2).says("cannot read absent");
}

#[test]
fn a_recipe_names_a_blacklist_from_its_own_folder_and_a_run_leaves_the_mutant_untested() {
    let Some(project) = tiny() else { return };
    let (operator, checksum) = CHECKSUMS[0];
    project.write("../known", checksum);
    let recipe = project.recipe(&format!("mutate: {{operators: [{operator}], blacklist: [known]}}"));
    assert_eq!(ignored(&project.json(&recipe), "operator"), [operator]);
}
