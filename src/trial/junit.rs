//! JUnit XML, as Surefire, Ant, Gradle, pytest and others write it.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::observation::{TestOutcome, TestResult};

/// `None` if the report is malformed or cut short, as after a crash.
pub fn parse(xml: &str) -> Option<Vec<TestResult>> {
    let mut reader = Reader::from_str(xml);
    let (mut results, mut depth, mut is_in_case, mut is_report) =
        (Vec::<TestResult>::new(), 0_usize, false, false);
    loop {
        let (element, has_content) = match reader.read_event().ok()? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(element) => {
                depth = depth.checked_sub(1)?;
                is_in_case &= element.local_name().as_ref() != "testcase";
                continue;
            }
            Event::Eof => return (is_report && depth == 0).then_some(results),
            _ => continue,
        };
        depth += usize::from(has_content);
        match (element.local_name().as_ref(), results.last_mut().filter(|_| is_in_case)) {
            ("testsuite" | "testsuites", _) => is_report = true,
            ("testcase", _) => {
                is_in_case = has_content;
                let was_left_out = matches!(&*attribute(&element, "status"), "notrun" | "disabled");
                results.push(TestResult {
                    class: attribute(&element, "classname"),
                    name: attribute(&element, "name"),
                    outcome: if was_left_out { TestOutcome::Skipped } else { TestOutcome::Pass },
                    message: String::new(),
                });
            }
            ("failure" | "error", Some(case)) if case.outcome != TestOutcome::Fail => {
                let (kind, message) = (attribute(&element, "type"), attribute(&element, "message"));
                let message = message.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
                case.outcome = TestOutcome::Fail;
                case.message = match kind.is_empty() || message.contains(&kind) {
                    true => message.trim().to_owned(),
                    false => format!("{kind}: {}", message.trim()),
                };
            }
            ("skipped", Some(case)) if case.outcome == TestOutcome::Pass => {
                case.outcome = TestOutcome::Skipped
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let Ok(Some(found)) = element.try_get_attribute(name) else { return String::new() };
    // Runners write control characters that XML forbids; the raw text still tells the story.
    found.normalized_value(XmlVersion::Implicit1_0).unwrap_or_else(|_| found.value.clone()).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REPORT: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="s">
        <testcase classname="a.B" name="passes"/>
        <testcase classname="a.B" name="fails"><failure type="Boom" message="1 &lt; 2&#10;more">trace</failure></testcase>
        <testcase classname="a.B" name="is_ignored"><skipped/></testcase>
        <error message="outside any case"/>
    </testsuite></testsuites>"#;

    #[test]
    fn each_case_gets_its_own_outcome() {
        let results = parse(REPORT).unwrap();
        let found: Vec<_> =
            results.iter().map(|case| (case.id(), case.outcome, case.message.as_str())).collect();
        let expected = [
            ("a.B#passes".to_owned(), TestOutcome::Pass, ""),
            ("a.B#fails".to_owned(), TestOutcome::Fail, "Boom: 1 < 2"),
            ("a.B#is_ignored".to_owned(), TestOutcome::Skipped, ""),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_report_that_is_cut_anywhere_is_no_report() {
        assert!((0..REPORT.len()).all(|end| parse(&REPORT[..end]).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn names_come_back_as_they_were_written(name in "[ -~é]{0,30}") {
            let xml = format!(r#"<testsuite><testcase name="{}"/></testsuite>"#, quick_xml::escape::escape(&name));
            prop_assert_eq!(&parse(&xml).unwrap()[0].name, &name);
        }
    }
}
