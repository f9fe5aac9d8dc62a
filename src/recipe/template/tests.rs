use std::process::Command;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::recipe::tests::{assert_blames, seeded};

/// Commands that print `<`, the value of `HOLE`, and `>`.
const CONTEXTS: [&str; 27] = [
    "printf '<%s>' HOLE",
    "printf %s \"<HOLE>\"",
    "printf %s '<HOLE>'",
    "printf %s \\<HOLE\\>",
    ": \\' \\\" '\\' \"\\\"'\" a#'\n'; printf '<%s>' HOLE",
    "printf %s \"$(printf '<%s>' HOLE)\"",
    "printf %s \"$( (:); printf %s '<HOLE>')\"",
    "printf %s \"$(:)$((1 + (2)))<HOLE>\" | tail -c +2",
    "printf %s \"$(case a in b) ;; (c) ;; a) printf '<%s>' HOLE;; esac)\"",
    "printf %s \"$(if :; then case a in a) ;; esac; fi; : case)<HOLE>\"",
    "a=`printf '<%s>' HOLE`; printf %s \"$a\"",
    "a=`printf %s '<HOLE>' # it's`; printf %s \"$a\"",
    "printf %s \"`printf %s \\\"<HOLE>\\\"`\"",
    "printf %s \"`:`<HOLE>\"",
    "a=HOLE; printf '<%s>' \"$a\"",
    "printf '<%s>' ${unset:-HOLE}",
    "printf %s \"<${unset:-HOLE}>\"",
    "a=\"${unset:-'HOLE'}\"; a=${a#?}; printf '<%s>' \"${a%?}\"",
    "printf %s \"<$unsetHOLE>\"",
    ": $# ${#unset}; printf '<%s>' HOLE>&1",
    "# it's HOLE\nprintf '<%s>' HOLE # \"HOLE",
    "printf '<%s>' \\\n  HOLE",
    "printf %s \"$(cat <<EOF\n<HOLE>\nEOF\n)\"",
    "a=$(cat <<-EOF\n\t<$(printf %s HOLE .)>\n\tEOF\n); printf '%s>' \"${a%.>}\"",
    ": <<A <<'B'\n'HOLE\nA\n\"$(\nB\nprintf '<%s>' HOLE",
    ": <<\\EOF # it's\n`\nEOF\nprintf %s '<HOLE>'",
    "cat >/dev/null <<EOF\nHOLE\nEOF\nprintf '<%s>' HOLE",
];

fn parse(text: &str) -> Result<Template> {
    Template::parse(Located::argument("test", text))
}

/// Renders `command` with `value` for each `HOLE`.
fn render(command: &str, value: &Value) -> Result<Rendered> {
    parse(&command.replace("HOLE", "${{ v }}"))?.command(&mut |_| Ok(value.clone()))
}

/// What the script prints, in a folder with a file for globs to match. It must leave no other file there.
fn output(shell: &str, script: &str, env: &[(String, String)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "").unwrap();
    let mut command = Command::new(shell);
    let output =
        command.args(["-c", script]).envs(env.iter().cloned()).current_dir(&folder).output().unwrap();
    assert!(!folder.path().join("ran").exists(), "a value was run in {script}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn run(shell: &str, command: &str, value: &Value) -> String {
    let rendered = render(command, value).unwrap();
    output(shell, &rendered.script, &rendered.env)
}

fn shells() -> impl Iterator<Item = &'static str> {
    ["sh", "bash"].into_iter().filter(|shell| which::which(shell).is_ok())
}

fn awkward_text() -> impl Strategy<Value = String> {
    r#"([a2 '"`$\\*#;(){}~,=é\n\t-]|EOF|\$\(touch ran\)|`touch ran`|; touch ran;){0,6}"#
}

#[test]
fn a_hole_ends_at_the_first_closing_braces_outside_rhai_strings_and_maps() {
    let expressions =
        [r#""}}\"}}""#, "`}}`", "'}'", "'\"'", "#{a: #{b: 1}}.a.b", r##"#"a"}}"#"##, "if a {1} else {2}"];
    for expression in expressions {
        let template = parse(&format!("${{{{{expression}}}}}}} ${{{{\n b }}}}")).unwrap();
        assert_eq!(template.expressions().map(|hole| &hole.text).collect::<Vec<_>>(), [expression, "b"]);
    }
}

#[test]
fn plain_words_are_written_in_and_other_values_travel_in_variables() {
    assert_eq!(render("mvn -Dtest=HOLE", &json!("A#b")).unwrap().script, "mvn -Dtest=A#b");
    let rendered = render("echo HOLE", &json!(["a b", 1, true])).unwrap();
    assert_eq!(rendered.script, "echo \"${HUNT_VALUE_1}\" 1 true");
    assert_eq!(rendered.env, [("HUNT_VALUE_1".to_owned(), "a b".to_owned())]);
    assert_eq!(rendered.shown, "echo 'a b' 1 true");
}

#[test]
fn an_array_is_a_word_for_each_element_unless_it_is_quoted() {
    assert_eq!(run("sh", "printf '<%s>' HOLE \"HOLE\"", &json!(["a b", "", 3])), "<a b><><3><a b  3>");
    assert_eq!(run("sh", "set -- HOLE; echo $#", &json!([])), "0\n");
    assert_eq!(parse("<${{ v }}>").unwrap().text(&mut |_| Ok(json!(["a'", 1]))).unwrap(), "<a' 1>");
}

#[test]
fn a_quoted_here_document_takes_a_line_as_it_is() {
    let value = "$(touch ran) `a` \\ '\"";
    assert_eq!(run("sh", "cat <<'EOF'\nHOLE\nEOF", &json!(value)), format!("{value}\n"));
}

#[test]
fn numbers_go_into_arithmetic_and_bash_quotes_are_understood() {
    assert_eq!(run("sh", "echo $((HOLE<<1))", &json!(4)), "8\n");
    if shells().any(|shell| shell == "bash") {
        assert_eq!(run("bash", "cat <<<$'\\'HOLE\\t'HOLE", &json!("a  '")), "'a  '\ta  '\n");
    }
}

#[test]
fn a_value_that_cannot_be_placed_safely_is_refused_at_its_hole() {
    for (command, value, words) in [
        ("echo HOLE", json!(null), "no value"),
        ("echo HOLE", json!({}), "a map"),
        ("echo HOLE", json!([[1]]), "array of arrays"),
        ("echo HOLE", json!("a\0"), "NUL"),
        ("echo $HOLE", json!("a"), "before this hole"),
        ("echo \"\\HOLE\"", json!("a"), "before this hole"),
        ("echo $((HOLE))", json!("a[$(touch ran)]"), "arithmetic"),
        ("cat <<HOLE", json!("a"), "end of a here-document"),
        ("cat <<'EOF'\nHOLE\nEOF", json!("a\nEOF"), "line break"),
        ("cat <<'EOF'\nEHOLEF\nEOF", json!("O"), "end the here-document"),
        ("cat <<-\"EOF\"\nHOLE\nEOF", json!("\tEOF"), "end the here-document"),
        ("a=`cat <<'EOF'\nHOLE\nEOF\n`", json!("`"), "nested"),
        ("cat <<'EOF' $(\n: HOLE)\nEOF", json!("; touch ran"), "nested"),
    ] {
        assert_blames(&render(command, &value).expect_err(command), words, "v");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    render(&format!("{}HOLE", "\"$(".repeat(5_000)), &json!("a b")).unwrap();
    parse(&format!("${{{{{}", "{".repeat(10_000))).unwrap_err();
}

#[test]
fn a_value_comes_out_whole_in_every_context() {
    for value in ["2", "EOF", "", " a  * '\"\\$(touch ran)`touch ran`}\nEOF\n#"] {
        for (shell, context) in shells().flat_map(|shell| CONTEXTS.map(|context| (shell, context))) {
            assert_eq!(run(shell, context, &json!(value)), format!("<{value}>"), "{shell}: {context}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_value_comes_out_whole_after_any_other_command(
        contexts in prop::array::uniform2(prop::sample::select(&CONTEXTS[..])),
        value in awkward_text(),
    ) {
        prop_assert_eq!(run("sh", &contexts.join("\n"), &json!(value)), format!("<{value}><{value}>"));
    }

    #[test]
    fn the_shown_command_does_what_the_script_does(
        context in prop::sample::select(&CONTEXTS[..])
            .prop_filter("a written-out line can end a here-document", |context| !context.contains("<<")),
        value in awkward_text(),
    ) {
        let shown = render(context, &json!(value)).unwrap().shown;
        prop_assert_eq!(output("sh", &shown, &[]), format!("<{value}>"), "{}", shown);
    }

    #[test]
    fn no_value_is_run_even_in_a_garbled_command(
        command in r#"(['"`\\#(){}; \n]|\$\(|\$\{u:-|<<E\n|: <<'E'\n?|\nE\n|: |HOLE|: HOLE){1,10}"#,
        value in awkward_text(),
    ) {
        if let Ok(rendered) = render(&command, &json!(format!("x{value}$(touch ran)"))) {
            shells().for_each(|shell| drop(output(shell, &rendered.script, &rendered.env)));
        }
    }

    #[test]
    fn escaped_text_comes_back_exactly(text in r#"([${} "'\\a]|\$\{\{|\}\}|\$\{\{ "\$\{\{" \}\}){0,10}"#) {
        let template = parse(&Template::escape(&text)).unwrap();
        prop_assert_eq!(&template.text(&mut |_| unreachable!()).unwrap(), &text);
        prop_assert_eq!(&template.command(&mut |_| unreachable!()).unwrap().script, &text);
    }
}
