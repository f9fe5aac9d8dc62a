use std::path::Path;

use super::{assert_runs_no_test, assert_steps_around_the_broken_build, history, hunt, hunt_with};
use crate::support::{Project, require};

const CART: &str = "package shop; public class Cart { public static int total() { return VALUE; } }";
const TEST: &str = "package shop;
public class CartTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(4, Cart.total()); } }";
const GROUP: &str = "org.hunt_fixture";

/// Plugins that work on any JDK since 8, whatever this Maven's defaults are.
const PARENT: &str = "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency>
  <groupId>junit</groupId><artifactId>junit</artifactId><version>4.12</version><scope>test</scope>
</dependency></dependencies>
<build><plugins>
  <plugin><artifactId>maven-resources-plugin</artifactId><version>3.0.2</version></plugin>
  <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.7.0</version></plugin>
  <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.21.0</version></plugin>
</plugins></build>";

fn coordinates(artifact: &str) -> String {
    format!("<groupId>{GROUP}</groupId><artifactId>{artifact}</artifactId><version>1-SNAPSHOT</version>")
}

fn write_poms(project: &Project, folder: &str) {
    let write = |module: &str, body: String| {
        let pom = format!("<project><modelVersion>4.0.0</modelVersion>{body}</project>");
        project.write(Path::new(folder).join(module).join("pom.xml"), &pom);
    };
    let parent = format!("<parent>{}</parent>", coordinates("shop"));
    let needs_core = format!("<dependencies><dependency>{}</dependency></dependencies>", coordinates("core"));
    write("", coordinates("shop") + PARENT);
    write("core", format!("{parent}<artifactId>core</artifactId>"));
    write("app", format!("{parent}<artifactId>app</artifactId>{needs_core}"));
}

/// The bug is in `core`, and the uncommitted test in `app`.
fn two_modules(folder: &str) -> (Project, String) {
    let project = Project::new();
    write_poms(&project, folder);
    let culprit = history(&project, &[], (&format!("{folder}core/src/main/java/shop/Cart.java"), CART));
    project.write(format!("{folder}app/src/test/java/shop/CartTest.java"), TEST);
    (project, culprit)
}

/// Maven's local repository, unless the user has moved it.
fn users_repository() -> std::path::PathBuf {
    std::env::home_dir().unwrap().join(".m2/repository")
}

#[test]
fn maven_finds_a_bug_in_another_module_than_the_tests_below_a_subfolder() {
    if require("mvn") {
        let (project, culprit) = two_modules("java/");
        assert_steps_around_the_broken_build(&hunt(&project, &[]), &culprit);
    }
}

#[test]
fn one_maven_command_tells_a_broken_build_from_the_failure() {
    if require("mvn") {
        let (project, culprit) = two_modules("");
        assert_steps_around_the_broken_build(&hunt(&project, &["mvn", "-q", "test"]), &culprit);
    }
}

#[test]
fn mvn_install_serves_its_own_trial_and_leaves_the_users_repository_alone() {
    if require("mvn") {
        let (project, culprit) = two_modules("");
        let run = hunt(&project, &["mvn -q install -pl core -am && cd app && mvn -q test"]);
        assert_steps_around_the_broken_build(&run, &culprit);
        assert!(!users_repository().join(GROUP.replace('.', "/")).exists());
    }
}

#[test]
fn a_maven_run_that_skips_its_test_is_no_pass() {
    if require("mvn") {
        let (project, _) = two_modules("");
        project
            .write("app/src/test/java/shop/CartTest.java", &TEST.replace("@org", "@org.junit.Ignore @org"));
        assert_runs_no_test(&project, "mvn test");
    }
}

/// The jars that Debian's `junit4` installs, which need no download.
const JUNIT: [&str; 2] = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];

fn require_junit() -> bool {
    JUNIT.iter().all(|jar| Path::new(jar).exists()) || crate::support::skip("junit4 is not installed")
}

#[test]
fn gradle_finds_a_culprit_with_no_steps_given() {
    if require("gradle") && require_junit() {
        let project = Project::new();
        let build = format!("apply plugin: 'java'\ndependencies {{ testImplementation files({JUNIT:?}) }}");
        let files = [("settings.gradle", "include 'core'"), ("core/build.gradle", &build)];
        let culprit = history(&project, &files, ("core/src/main/java/shop/Cart.java", CART));
        project.write("core/src/test/java/shop/CartTest.java", TEST);
        assert_steps_around_the_broken_build(&hunt(&project, &[]), &culprit);
    }
}

#[test]
fn gradle_publishes_into_a_repository_of_the_trials_own() {
    if require("gradle") {
        let project = Project::new();
        let build = "apply plugin: 'java'\napply plugin: 'maven-publish'\ngroup = 'org.shop'\nversion = '1'
            publishing { publications { jar(MavenPublication) { from components.java } } }";
        project.commit("Start", &[("settings.gradle", "rootProject.name = 'cart'"), ("build.gradle", build)]);
        project.write("../shared/org/other/1/other-1.pom", "");
        let options = format!("-Dmaven.repo.local={}", project.beside("shared"));
        let command =
            "gradle publishToMavenLocal && cd $TMPDIR/maven-repository/org && ls other/1 shop/cart/1";
        hunt_with(&project, &[("GRADLE_OPTS", &options)], &[command]).exits(3).says("passes");
        assert!(!Path::new(&project.beside("shared/org/shop")).exists());
    }
}

/// Without `haltonfailure`, Ant exits with 0 whatever the tests do.
fn lenient_ant_build() -> String {
    let jars = JUNIT.join(":");
    format!(
        r#"<project><target name="test">
  <mkdir dir="out"/>
  <javac srcdir="core/src/main/java:app/src/test/java" destdir="out" classpath="{jars}"/>
  <junit printsummary="yes">
    <classpath path="out:{jars}"/><formatter type="xml"/><test name="shop.CartTest" todir="out"/>
  </junit>
</target></project>"#
    )
}

#[test]
fn ant_fails_a_commit_even_when_it_exits_with_zero() {
    if require("ant") && require_junit() {
        let project = Project::new();
        let source = ("core/src/main/java/shop/Cart.java", CART);
        let culprit = history(&project, &[("build.xml", &lenient_ant_build())], source);
        project.write("app/src/test/java/shop/CartTest.java", TEST);
        assert_steps_around_the_broken_build(&hunt(&project, &["ant", "test"]), &culprit);
    }
}

#[test]
fn a_hunt_follows_a_project_from_maven_back_to_ant() {
    if require("ant") && require("mvn") && require_junit() {
        let project = Project::new();
        let source = ("core/src/main/java/shop/Cart.java", CART);
        let culprit = history(&project, &[("build.xml", &lenient_ant_build())], source);
        project.git(&["rm", "--quiet", "build.xml"]);
        write_poms(&project, "");
        project.commit("Move to Maven", &[]);
        project.write("app/src/test/java/shop/CartTest.java", TEST);
        assert_steps_around_the_broken_build(&hunt(&project, &[]), &culprit);
    }
}
