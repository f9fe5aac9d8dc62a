use serde_json::{Value, json};

use super::*;
use crate::recipe::{Cache, FixAction, RepoKind};

const CONFIG: &str = "configFiles/Shop/bugs/Bug_7.json";
const SCRIPT: &str = "/home/regseek/workdir/configFiles/Shop/repair.sh";

fn config(changes: Value) -> String {
    let mut config = json!({
        "id": "7", "project": "Shop", "git_url": "D4J", "docker_image": "jdk:8", "bug_report": "-",
        "fix_commit": "0123abc", "build": "mvn compile", "build_test": "mvn test-compile",
        "test_command": "mvn -Dtest=shop.CartTest#addsUp test", "folder": "src/test/", "file": "CartTest.java",
        "test_report": "target/cart.xml", "fix_date": "2020-01-02 03:04:05 +0000",
    });
    config.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{config:#}")
}

fn load_config(changes: Value, other_files: &[&str], settings: &[&str]) -> (Folder, Result<Recipe>) {
    let text = config(changes);
    let files: Vec<_> = other_files.iter().map(|name| (*name, "")).chain([(CONFIG, text.as_str())]).collect();
    let folder = Folder::with(&files);
    let recipe = folder.load(CONFIG, settings);
    (folder, recipe)
}

fn recipe(changes: Value) -> Recipe {
    load_config(changes, &["configFiles/Shop/repair.sh"], &[]).1.unwrap()
}

fn fix_command(recipe: &Recipe) -> &str {
    let FixAction::Run(command) = &recipe.fixes[0].action else { panic!("the fix is not a command") };
    &command.written().text
}

#[test]
fn a_config_becomes_a_recipe() {
    let recipe = recipe(json!({}));
    assert_eq!(recipe.name, "Shop_Bug_7");
    assert_eq!(shown(&recipe.repo.kind), r#"Defects4j { project: "Shop", bug: 7 }"#);
    assert_eq!(shown(&recipe.image), r#"Some(Named("jdk:8"))"#);
    assert_eq!(written(&recipe.steps.build), Some("mvn compile"));
    assert_eq!((recipe.prefers_bash, recipe.timeout.as_secs()), (true, 1200));
    assert_eq!(recipe.caches, [Cache::Folder("~/.m2/repository".into())]);
    assert_eq!(recipe.test_report[0].written().text, "target/cart.xml");
    assert_eq!(shown(&recipe.regression.as_ref().unwrap().known), r#"Fix("0123abc")"#);
    assert_eq!(shown(&recipe.regression.as_ref().unwrap().transplant), r#"Some(["src/test/CartTest.java"])"#);
    assert!(recipe.fixes.is_empty() && recipe.files.is_empty());
}

#[test]
fn the_deciding_test_is_the_one_method_that_the_command_names() {
    for (command, test) in [
        ("mvn -Dtest=shop.CartTest#addsUp test", Some("shop.CartTest#addsUp")),
        ("mvn test -Dtest='Cart$Inner#a'", Some("Cart$Inner#a")),
        ("ant -Dtest.entry.class=shop.Cart -Dtest.entry.method=addsUp run", Some("addsUp")),
        ("mvn -Dtest=CartTest test", None),
        ("mvn -Dtest=CartTest#a+b test", None),
    ] {
        assert_eq!(
            recipe(json!({"test_command": command})).regression.as_ref().unwrap().test.as_deref(),
            test
        );
    }
}

#[test]
fn commands_are_not_templates_and_only_maven_gets_its_cache() {
    let recipe = recipe(json!({"build": "", "build_test": null, "test_command": "echo '${{'"}));
    assert_eq!(recipe.steps.test.unwrap().expressions().count(), 0);
    assert!(recipe.steps.build.is_none() && recipe.caches.is_empty());
}

#[test]
fn a_checkout_in_the_projects_folder_is_preferred_and_a_path_is_tried_from_two_places() {
    for (url, existing) in [
        ("D4J", "projects/Shop_Bug_7"),
        ("https://example.invalid/shop.git", "projects/Shop_Bug_7"),
        ("shop", "configFiles/Shop/bugs/shop"),
        ("shop", "shop"),
    ] {
        let (folder, recipe) = load_config(json!({"git_url": url}), &[&format!("{existing}/pom.xml")], &[]);
        assert!(matches!(recipe.unwrap().repo.kind, RepoKind::Folder(path) if path == folder.path(existing)));
    }
}

#[test]
fn a_fix_script_is_found_in_the_config_folder() {
    let (folder, recipe) =
        load_config(json!({"fixes": format!("{SCRIPT} 11")}), &["configFiles/Shop/repair.sh"], &[]);
    let recipe = recipe.unwrap();
    assert_eq!(fix_command(&recipe), r#""$HUNT_FILES"/configFiles/Shop/repair.sh 11"#);
    assert!(recipe.fixes[0].may_fail);
    let attached = &recipe.files[0];
    assert_eq!((attached.name.as_str(), &attached.path), ("configFiles", &folder.path("configFiles")));
    assert_eq!(attached.expected_at.as_deref(), Some("/home/regseek/workdir/configFiles"));
}

#[test]
fn a_quoted_script_path_still_expands() {
    assert_eq!(
        fix_command(&recipe(json!({"fixes": format!("sh \"{SCRIPT}\"; sh '{SCRIPT}'")}))),
        r#"sh "$HUNT_FILES/configFiles/Shop/repair.sh"; sh ''"$HUNT_FILES"'/configFiles/Shop/repair.sh'"#
    );
}

#[test]
fn a_missing_script_or_config_folder_is_an_error_unless_the_fix_is_replaced() {
    let changes = json!({"fixes": format!("bash {SCRIPT} 11")});
    assert_blames(&load_config(changes.clone(), &[], &[]).1.unwrap_err(), "there is no", SCRIPT);
    assert!(load_config(changes.clone(), &[], &["fixes=true"]).1.unwrap().files.is_empty());
    assert_blames(
        &load_text(&config(changes), &[]).unwrap_err(),
        "not inside one",
        &format!("bash {SCRIPT} 11"),
    );
}

#[test]
fn settings_and_recipes_can_change_a_config() {
    let (folder, recipe) = load_config(json!({}), &[], &["image=", "steps.test=echo ${{ 1 }}"]);
    let recipe = recipe.unwrap();
    assert!(recipe.image.is_none() && recipe.steps.test.unwrap().expressions().count() == 1);
    std::fs::write(folder.path("bug.yaml"), format!("extends: {CONFIG}\ntimeout: 5")).unwrap();
    let recipe = folder.load("bug.yaml", &[]).unwrap();
    assert_eq!((recipe.name.as_str(), recipe.timeout.as_secs()), ("Shop_Bug_7", 5));
}

#[test]
fn an_error_points_into_the_json() {
    for (changes, words, text) in [
        (json!({"biuld": "a"}), "did you mean `build`?", "biuld"),
        (json!({"build": ["a"]}), "takes text", "build"),
        (json!({"fix_commit": null}), "needs `fix_commit`", "{"),
        (json!({"id": "seven"}), "not a Defects4J bug", "D4J"),
        (json!({"folder": "../up/"}), "not inside the tree", "CartTest.java"),
        (
            json!({"fix_commit": null, "test_path": "test/%s.java"}),
            "template for a project, not a bug config",
            "{",
        ),
    ] {
        assert_blames(&load_config(changes, &[], &[]).1.unwrap_err(), words, text);
    }
}
