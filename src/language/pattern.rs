//! Patterns such as `strings.TrimSpace($S)`: code in which `$NAME` stands for any node.

use std::borrow::Cow;

use ast_grep_core::matcher::PatternBuilder;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{PatternError, meta_var::MetaVariable};

use super::{Language, Parsed, ScriptNode};

/// Takes the place of `$`, which most languages do not allow in a name.
const EXPANDO: char = 'µ';

#[derive(Clone)]
pub(super) struct Grammar(pub &'static dyn Language);

impl ast_grep_core::Language for Grammar {
    fn pre_process_pattern<'q>(&self, pattern: &'q str) -> Cow<'q, str> {
        Cow::Borrowed(pattern)
    }

    fn expando_char(&self) -> char {
        EXPANDO
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.0.grammar().id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.0.grammar().field_id_for_name(field).map(u16::from)
    }

    fn build_pattern(&self, builder: &PatternBuilder<'_>) -> Result<ast_grep_core::Pattern, PatternError> {
        builder.build(|source| StrDoc::try_new(source, self.clone()))
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.0.grammar()
    }
}

pub struct Pattern(ast_grep_core::Pattern);

impl Pattern {
    /// The pattern is parsed inside a function, since a call alone would not be read as one.
    pub fn new(language: &'static dyn Language, pattern: &str) -> Result<Self, String> {
        let variable = regex::Regex::new(r"\$+[A-Z_]|\$\$\$").expect("a valid pattern");
        let code = variable.replace_all(pattern.trim(), |found: &regex::Captures<'_>| {
            found[0].replace('$', &EXPANDO.to_string())
        });
        let (parsed, span) = Parsed::of_fragment(language, &code);
        let node = parsed
            .file
            .nodes_at(span)
            .filter(|node| node.is_named() && !parsed.file.root().has_error())
            .last();
        let node = node
            .ok_or_else(|| format!("the pattern is not one {} expression or statement", language.name()))?;
        let pattern = ast_grep_core::Pattern::contextual(&parsed.file.text, node.kind(), Grammar(language));
        pattern.map(Self).map_err(|cause| cause.to_string())
    }

    pub fn find(&self, parsed: &Parsed) -> Vec<ScriptNode> {
        let file = &parsed.file;
        if !file.text.contains(&*self.0.fixed_string()) {
            return Vec::new();
        }
        let index = |node: &ast_grep_core::Node<'_, StrDoc<Grammar>>| {
            file.nodes_at(node.range()).find(|own| own.kind_id() == node.kind_id()).map(|own| own.index)
        };
        let root = parsed.tree.root();
        let matches = root.find_all(&self.0).filter_map(|found| {
            let captured = found.get_env();
            let captures = captured.get_matched_variables().filter_map(|variable| match variable {
                MetaVariable::Capture(name, _) => {
                    Some((captured.get_match(&name).and_then(index).into_iter().collect(), name))
                }
                MetaVariable::MultiCapture(name) => {
                    Some((captured.get_multiple_matches(&name).iter().filter_map(index).collect(), name))
                }
                _ => None,
            });
            Some(
                ScriptNode::new(file, index(found.get_node())?)
                    .with_captures(captures.map(|(nodes, name)| (name, nodes)).collect()),
            )
        });
        matches.collect()
    }
}
