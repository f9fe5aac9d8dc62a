use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::recipe::{RepoKind, assemble};

#[test]
fn a_command_is_text_whatever_yaml_would_make_of_it() {
    for command in ["[ -f x ]", "{ a; b; }", "echo a: b # c", "! grep x", "'a' \"b\"", "true", "A=1 b", "007"]
    {
        let recipe = load_text(JOB, &[&format!("steps.test={command}")]).unwrap();
        assert_eq!(written(&recipe.steps.test), Some(command));
    }
}

#[test]
fn vars_and_options_are_typed() {
    let settings =
        ["vars.a=1", "vars.b=true", "vars.c=[1, x]", "vars.d.e={f: 0.5}", "vars.g='1'", "vars.h=1 # i"];
    let vars = json!({"a": 1, "b": true, "c": [1, "x"], "d": {"e": {"f": 0.5}}, "g": "1", "h": "1 # i"});
    assert_eq!(json!(load_text(JOB, &settings).unwrap().vars), vars);
    assert_eq!(
        load_text(JOB, &["regression.options.all=true"]).unwrap().regression.as_ref().unwrap().options[0].1,
        true
    );
}

#[test]
fn a_map_merges_and_an_empty_value_or_null_removes() {
    let text = format!("{JOB}image: jdk\nvars: {{a: 1}}\nsteps: {{build: a, build_test: b}}");
    let recipe =
        load_text(&text, &["steps={test: c}", "steps.build=", "image=null", "vars.a=", "env.A="]).unwrap();
    let steps = [&recipe.steps.build, &recipe.steps.build_test, &recipe.steps.test].map(written);
    assert_eq!(steps, [None, Some("b"), Some("c")]);
    assert!(recipe.image.is_none() && recipe.vars.is_empty() && recipe.env.is_empty());
}

#[test]
fn numbers_replace_add_and_remove_the_items_of_a_list() {
    let runners =
        |written: &str, settings| shown(&load_text(&format!("{JOB}{written}"), settings).unwrap().runners);
    assert_eq!(runners("runners: [a, b]", &["runners.1=c", "runners.2=d", "runners.0="]), r#"["c", "d"]"#);
    assert_eq!(runners("runners: a", &["runners.1=b"]), r#"["a", "b"]"#);
    assert_eq!(runners("", &["runners.0=a"]), r#"["a"]"#);
    assert_eq!(runners("runners: a", &["runners=[b, c]"]), r#"["b", "c"]"#);
    assert_eq!(runners("", &["runners=[id].rhai"]), r#"["[id].rhai"]"#);
}

#[test]
fn a_fix_written_as_a_command_can_be_given_a_condition() {
    let recipe = load_text(&format!("{JOB}fixes: [touch a]"), &["fixes.0.when=false"]).unwrap();
    assert!(shown(&recipe.fixes[0].action).contains("touch a") && recipe.fixes[0].when.is_some());
}

#[test]
fn setting_one_of_several_choices_drops_the_others() {
    let text = format!("{JOB}repo: {{fast_import: gone}}\nfixes: [{{run: a}}]");
    let recipe =
        load_text(&text, &["regression.fix=1e5", "repo.defects4j=Lang-1", "fixes.0.rhai=b"]).unwrap();
    assert_eq!(
        shown(&(&recipe.regression.as_ref().unwrap().known, &recipe.fixes[0].action)),
        r#"(Fix("1e5"), Inline("b"))"#
    );
    assert!(matches!(recipe.repo.kind, RepoKind::Defects4j { .. }));
    assert_eq!(
        shown(&load_text(JOB, &["regression.fix="]).unwrap().regression.as_ref().unwrap().known),
        r#"Bad("HEAD")"#
    );
}

#[test]
fn a_path_starts_from_the_current_folder() {
    let expected = std::env::current_dir().unwrap().join("shop");
    assert!(
        matches!(load_text(JOB, &["repo=shop"]).unwrap().repo.kind, RepoKind::Folder(path) if path == expected)
    );
}

#[test]
fn a_setting_can_name_a_file_to_extend() {
    let folder =
        Folder::with(&[("base.yaml", "name: base\nworkdir: base"), ("bug.yaml", &format!("{JOB}name: own"))]);
    let recipe =
        folder.load("bug.yaml", &[&format!("extends={}", folder.path("base.yaml").display())]).unwrap();
    assert_eq!((recipe.name.as_str(), recipe.workdir.as_str()), ("own", "base"));
}

#[test]
fn an_error_points_into_the_argument() {
    for (setting, words, text) in [
        ("timeout", "needs `=`", "timeout"),
        ("a..b=1", "not a key", "a..b=1"),
        ("steps.tset=a", "did you mean `test`?", "tset"),
        ("tiemout=", "did you mean `timeout`?", "tiemout"),
        ("timeout=soon", "takes a time", "soon"),
        ("name.first=a", "takes text, not a map", "name"),
        ("setup.1=a", "`setup.0` adds an item", "1"),
        ("limits={cpus: none}", "above zero", "none"),
        ("limits={cpus: 1", "not valid YAML", "1"),
        ("steps.test=é ${{ }}", "empty", "${{ }}"),
    ] {
        let error = load_text(JOB, &[setting]).expect_err(setting);
        assert_blames(&error, words, text);
        assert_eq!(blamed(&error).0, "--set");
    }
}

#[test]
fn flags_assemble_a_recipe_and_are_never_read_as_yaml() {
    let recipe = assemble(&[
        Setting::text("--bad", "regression.bad", "null"),
        Setting::text("--repeats", "regression.repeats", "4"),
        Setting::text("--var", "vars.a", "1"),
        Setting::list("--transplant", "regression.transplant", &["[id].js".into()]),
    ])
    .unwrap();
    assert_eq!(
        shown(&(&recipe.regression.as_ref().unwrap().known, &recipe.regression.as_ref().unwrap().transplant)),
        r#"(Bad("null"), Some(["[id].js"]))"#
    );
    assert_eq!((recipe.regression.as_ref().unwrap().repeats, &recipe.vars["a"]), (4, &json!("1")));
    assert!(matches!(recipe.repo.kind, RepoKind::Folder(path) if path == std::env::current_dir().unwrap()));

    let error = assemble(&[Setting::text("--timeout", "timeout", "soon")]).unwrap_err();
    assert_eq!(blamed(&error), ("--timeout".into(), "soon".into()));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_settings_give_a_recipe_or_a_located_error(
        arguments in prop::collection::vec(
            r#"(vars|fixes|steps|repo|regression|limits|caches)(\.(0|1|run|copy|test|fix|memory|é)){0,3}=[\[\]{}:, a1é"'&*!#$\n-]{0,8}"#,
            1..4,
        ),
    ) {
        let settings = ["regression.bad=HEAD"].into_iter().chain(arguments.iter().map(String::as_str));
        if let Err(error) = settings.map(Setting::parse).collect::<Result<Vec<_>>>().and_then(|all| assemble(&all)) {
            blamed(&error);
        }
    }
}
